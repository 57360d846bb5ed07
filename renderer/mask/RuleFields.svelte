<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import { largestGrowth, nameOfRule, rangeUnits, type MaskRule } from '../../electron/model/recipe/mask.ts';
  import FileField from '../common/FileField.svelte';
  import IconButton from '../common/IconButton.svelte';
  import NumberField from '../common/NumberField.svelte';
  import Histogram from '../plot/Histogram.svelte';
  import { display } from '../viewer/display.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import ReadingFields from './ReadingFields.svelte';
  import { maskImport } from './mask-import.svelte.ts';
  import { changeRule, removeRule, thresholdRange } from './rules.ts';

  const { rule, index }: { rule: MaskRule; index: number } = $props();

  const change = (to: Partial<MaskRule>, control?: string): void => changeRule(index, to, control);
  const unitNames = { '2th_deg': '°', 'q_A^-1': 'Å⁻¹', d_A: 'Å' };
  const sides = [
    ['below', 'Below', 0],
    ['above', 'Above', 1],
  ] as const;

  /** The histogram is of what the rule leaves, so it is kept from before its thresholds were moved. */
  let kept: { key: string; histogram: { edges: Float64Array; counts: Uint32Array } } | undefined;
  const histogram = $derived.by(() => {
    const { request, result } = display.picture.answer ?? {};
    if (rule.kind !== 'threshold') return undefined;
    const key = `${rule.of} ${rule.frame}`;
    if (kept?.key !== key && result && !request?.map && `${request?.layer} ${request?.frame}` === key) {
      kept = { key, histogram: result.histogram };
    }
    return kept?.key === key ? kept.histogram : undefined;
  });
</script>

<div class="fields">
  {#if rule.kind === 'threshold'}
    {const unit = $derived(rule.of === 'raw' ? 'ADU' : display.report?.unit)}
    <select aria-label="Values" bind:value={() => rule.of, (of) => (change({ of }), display.showLayer(of))}>
      <option value="raw">Of raw values</option>
      <option value="corrected">Of corrected values</option>
    </select>
    {#if histogram}
      <Histogram
        label="Values of the frame"
        {unit}
        {...histogram}
        handles={sides.flatMap(([side, label]) => {
          const value = rule[side];
          const set = (to: number): void => change({ [side]: to }, side);
          return value === null ? [] : { label: `Threshold ${label.toLowerCase()}`, value, rejects: side, set };
        })}
      />
    {/if}
    {#each sides as [side, label, end] (side)}
      <div class="row">
        <input
          type="checkbox"
          aria-label="Mask {side} a value"
          bind:checked={() => rule[side] !== null, (on) => change({ [side]: on ? thresholdRange()[end] : null })}
        />
        <div class="grow">
          <NumberField
            {label}
            {unit}
            disabled={rule[side] === null}
            value={rule[side] ?? thresholdRange()[end]}
            set={(value) => change({ [side]: value }, side)}
          />
        </div>
      </div>
    {/each}
  {:else if rule.kind === 'file'}
    <FileField noun="mask" file={rule.file} choose={() => maskImport.choose(index)} remove={() => removeRule(index)} />
    <ReadingFields
      reading={rule.reading}
      set={(reading) => change({ reading: { ...reading, flipRows: reading.flipRows ?? false } })}
    />
  {:else if rule.kind === 'moduleEdges'}
    <NumberField
      label="Edge width"
      unit="px"
      whole
      least={1}
      most={largestGrowth}
      value={rule.width}
      set={(width) => change({ width }, 'width')}
    />
  {:else if rule.kind === 'outliers'}
    <NumberField
      label="Beyond"
      unit="σ"
      least={0.5}
      value={rule.sigmas}
      set={(sigmas) => change({ sigmas }, 'sigmas')}
    />
  {:else if rule.kind === 'range'}
    {#each ['from', 'to'] as const as end (end)}
      <NumberField
        label="{rangeUnits[rule.unit]} {end}"
        unit={unitNames[rule.unit]}
        least={0}
        value={rule[end]}
        set={(value) => change({ [end]: value }, end)}
      />
    {/each}
    <label class="row muted">
      <input type="checkbox" bind:checked={() => rule.outside, (outside) => change({ outside })} />
      Mask outside this range instead
    </label>
  {/if}
  {#if 'frame' in rule && ((workspace.series?.frames ?? 1) > 1 || rule.frame > 0)}
    <NumberField
      label="Judged on frame"
      whole
      least={0}
      most={(workspace.series?.frames ?? 1) - 1}
      value={rule.frame}
      set={(frame) => change({ frame }, 'frame')}
    />
  {/if}
  {#if rule.kind !== 'moduleEdges'}
    <NumberField
      label="Grow by"
      unit="px"
      whole
      least={0}
      most={largestGrowth}
      value={rule.grow}
      set={(grow) => change({ grow }, 'grow')}
    />
  {/if}
  <div class="row">
    <input
      class="grow"
      type="text"
      aria-label="Name of the layer"
      maxlength="80"
      placeholder="Name it"
      bind:value={() => rule.name ?? '', (name) => change({ name: name || undefined }, 'name')}
    />
    <input
      type="checkbox"
      role="switch"
      aria-label="Apply {nameOfRule(rule)}"
      title="Apply the rule"
      bind:checked={() => rule.enabled, (enabled) => change({ enabled })}
    />
    <IconButton label="Delete {nameOfRule(rule)}" icon={Trash} onclick={() => removeRule(index)} />
  </div>
</div>

<style>
  .fields {
    display: grid;
    gap: 5px;
    padding: 4px 0 10px 6px;
    text-align: left;
  }
</style>
