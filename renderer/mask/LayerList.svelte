<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Eye from '@lucide/svelte/icons/eye';
  import EyeOff from '@lucide/svelte/icons/eye-off';
  import { namedLayers, type LayerId } from '../../electron/model/mask/pixel.ts';
  import type { Recipe } from '../../electron/model/recipe.ts';
  import { mostRules, plainReading, type RangeUnit } from '../../electron/model/recipe/mask.ts';
  import FileField from '../common/FileField.svelte';
  import IconButton from '../common/IconButton.svelte';
  import Menu from '../common/Menu.svelte';
  import Section from '../common/Section.svelte';
  import { formatNumber } from '../common/format.ts';
  import { display } from '../viewer/display.svelte.ts';
  import { layerStyles } from '../viewer/layer-styles.svelte.ts';
  import { chooseInput } from '../workspace/choose-input.svelte.ts';
  import { jobs } from '../workspace/jobs.svelte.ts';
  import { notices } from '../workspace/notices.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import MaskErrors from './MaskErrors.svelte';
  import ReadingFields from './ReadingFields.svelte';
  import RuleFields from './RuleFields.svelte';
  import { editMask } from './edit-mask.ts';
  import { maskImport } from './mask-import.svelte.ts';
  import { addRule, changeRule, type ComputedRule } from './rules.ts';

  const { recipe }: { recipe: Recipe } = $props();
  const { mask, geometry } = $derived(recipe);

  let opened = $state<LayerId>();
  const countOf = (layer: LayerId): number | undefined =>
    display.report?.maskedBy.find((count) => count.layer === layer)?.pixels;
  const hasSettings = (layer: LayerId): boolean =>
    typeof layer === 'number' || (layer === 'imported' && !!mask.file) || (layer === 'defects' && !!mask.defects);
  const layers = $derived(
    [...namedLayers, ...mask.rules.keys()].filter((layer) => layer === 'drawn' || hasSettings(layer) || countOf(layer)),
  );

  function setColour(layer: LayerId, colour: string): void {
    if (typeof layer === 'number') changeRule(layer, { colour }, 'colour');
    else layerStyles.colours = { ...layerStyles.colours, [layer]: colour };
  }

  const chooseDefects = (): Promise<void> =>
    chooseInput({ title: 'Choose a map of defects (an NXmx pixel mask)' }, (defects) =>
      workspace.editIfUsable((now) => ({ mask: { ...now.mask, defects } })),
    );

  async function saveMask(): Promise<void> {
    const file = await jobs.run('Saving the mask', 'saveMask', recipe);
    if (file) notices.add('done', `Wrote ${file}, with 1 where a pixel is masked.`);
  }

  function ruleItem(name: string, note: string, kind: ComputedRule, lacks: string | false, unit?: RangeUnit) {
    const act = async (): Promise<void> => {
      if (await addRule(kind, unit)) opened = mask.rules.length - 1;
    };
    return { name, note: lacks ? `Needs ${lacks}` : note, disabled: !!lacks || mask.rules.length >= mostRules, act };
  }
  const lacksGeometry = $derived(!geometry && 'a geometry');
  const lacksWavelength = $derived(lacksGeometry || (!geometry?.beam.wavelength && 'a wavelength'));
  const items = $derived([
    ruleItem('Threshold', 'Values above or below a limit', 'threshold', false),
    ruleItem('Module edges', "Each module's outermost pixels", 'moduleEdges', false),
    ruleItem('Chip edges', 'The larger pixels between chips', 'chipEdges', false),
    ruleItem('Ring outliers', 'Spots and shadows on powder rings', 'outliers', lacksGeometry),
    ruleItem('Range of 2θ', '', 'range', lacksGeometry, '2th_deg'),
    ruleItem('Range of q', '', 'range', lacksWavelength, 'q_A^-1'),
    ruleItem('Range of d', '', 'range', lacksWavelength, 'd_A'),
    { name: 'Defects from a file…', act: chooseDefects },
  ]);
</script>

<Section title="Layers" note="pixels">
  <dl>
    {#each layers as layer (layer)}
      {const { label, colour } = $derived(layerStyles.of(layer))}
      {const isHidden = $derived(layerStyles.hidden.includes(layer))}
      {const rule = $derived(typeof layer === 'number' ? mask.rules[layer] : undefined)}
      <dt class="row">
        <IconButton
          label="{isHidden ? 'Show' : 'Hide'} {label}"
          icon={isHidden ? EyeOff : Eye}
          onclick={() => layerStyles.toggle(layer)}
        />
        <input type="color" aria-label="Colour of {label}" bind:value={() => colour, (to) => setColour(layer, to)} />
        {#if hasSettings(layer)}
          <button
            class="quiet name"
            aria-expanded={opened === layer}
            onclick={() => (opened = opened === layer ? undefined : layer)}
          >
            <span class="clip">{label}</span><ChevronRight />
          </button>
        {:else}
          <span class="clip plain">{label}</span>
        {/if}
      </dt>
      <dd>{rule?.enabled === false ? 'off' : display.report ? formatNumber(countOf(layer) ?? 0) : ''}</dd>
      {#if opened === layer && hasSettings(layer)}
        <dd class="settings">
          {#if rule && typeof layer === 'number'}
            <RuleFields {rule} index={layer} />
          {:else if layer === 'imported'}
            <FileField
              noun="mask"
              file={mask.file}
              choose={() => maskImport.choose('imported')}
              remove={() => editMask({ file: null, reading: plainReading })}
            />
            <ReadingFields reading={mask.reading} set={(reading) => editMask({ reading })} />
          {:else}
            <FileField
              noun="map of defects"
              file={mask.defects}
              choose={chooseDefects}
              remove={() => editMask({ defects: null })}
            />
          {/if}
        </dd>
      {/if}
    {/each}
    <dt class="total">Together</dt>
    <dd><strong>{display.report ? formatNumber(display.report.statistics.masked) : ''}</strong></dd>
  </dl>
  <MaskErrors {recipe} />
  <div class="row buttons">
    <Menu label="Add a layer" {items} />
    <button disabled={mask.rules.length >= mostRules} onclick={() => maskImport.choose()}>Import a mask…</button>
    <button
      aria-label="Save the mask…"
      title="All layers in one file, with 1 where a pixel is masked"
      onclick={saveMask}
    >
      Save…
    </button>
  </div>
</Section>

<style>
  dl {
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    gap: 0 8px;
  }

  dt.row {
    gap: 3px;
    margin-left: -6px;
  }

  input {
    flex: none;
    width: 24px;
    height: 24px;
    padding: 5px;
    border: 0;
    background: none;
    cursor: pointer;
  }

  input::-webkit-color-swatch-wrapper {
    padding: 0;
  }

  input::-webkit-color-swatch {
    border: 1px solid var(--outline);
    border-radius: 3px;
  }

  .name,
  .plain {
    padding: 0 4px;
    color: var(--text);
  }

  .name {
    flex: 0 1 auto;
    gap: 2px;
    min-width: 0;
    border: 0;
  }

  .name :global(svg) {
    width: 14px;
    color: var(--muted);
  }

  [aria-expanded='true'] :global(svg) {
    rotate: 90deg;
  }

  .settings {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    margin-bottom: 4px;
    text-align: left;
  }

  .total {
    padding: 4px 0 2px 56px;
  }

  .buttons > :global(button) {
    flex: 1;
  }
</style>
