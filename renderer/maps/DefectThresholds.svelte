<script lang="ts">
  import { formatRanges, rangesOf } from '../../electron/contract/frame-ranges.ts';
  import type { Recipe } from '../../electron/contract/recipe.ts';
  import type { Thresholds } from '../../electron/contract/recipe/maps.ts';
  import { api } from '../bridge/api.ts';
  import { Latest } from '../bridge/latest.svelte.ts';
  import { counted, formatNumber } from '../common/format.ts';
  import NumberField from '../common/NumberField.svelte';
  import Warnings from '../common/Warnings.svelte';
  import Histogram from '../plot/Histogram.svelte';
  import ViewMapButton from '../viewer/ViewMapButton.svelte';
  import { defectsFile, setDeriving } from './maps.svelte.ts';

  const { recipe }: { recipe: Recipe } = $props();
  const file = $derived(defectsFile(recipe));
  const { thresholds } = $derived(recipe.maps);

  const counting = new Latest(api.countDefects);
  $effect(() => counting.ask(file === null ? undefined : { file, thresholds }));

  const tests = [
    { name: 'dead', title: 'Dead', unit: '', says: "below this share of the neighbours' response", least: 0, most: 1 },
    { name: 'weak', title: 'Weak', unit: 'σ', says: 'so many σ below the neighbours', least: 0.1 },
    { name: 'hot', title: 'Hot', unit: 'σ', says: 'so many σ above the neighbours', least: 0.1 },
    { name: 'noisy', title: 'Noisy', unit: 'σ', says: "so many σ above the neighbours' noise", least: 0.1 },
  ] as const;

  const set = (name: keyof Thresholds, value: number): void =>
    setDeriving('thresholds', { ...thresholds, [name]: value }, `${name} threshold`);
  const lines = (kind: string, numbers: number[]): string[] =>
    numbers.length > 0 ? [`bad ${kind} at ${formatRanges(rangesOf(numbers))}`] : [];
</script>

{#if counting.failure}
  <Warnings warnings={[counting.failure.message]} />
{:else if counting.answer && file !== null}
  {const { total, reasons, bins, badRows, badColumns } = $derived(counting.answer.result)}
  {const more = $derived(
    [
      `${reasons.stuck} stuck`,
      `${reasons.cluster} in clusters`,
      ...lines('rows', badRows),
      ...lines('columns', badColumns),
    ].join(' · '),
  )}
  <div class="defects">
    <div class="row">
      <strong role="status">{counted(total, 'defective pixel')}</strong>
      <span class="grow hint clip" title={more}>{more}</span>
      <ViewMapButton
        title="Defects: 1 dead, 2 weak, 3 hot, 4 noisy"
        source={{ kind: 'computed', name: 'defects', settings: { file, thresholds } }}
      />
    </div>
    <div class="tests">
      {#each tests as { name, title, unit, says, ...bounds } (name)}
        {const change = (value: number): void => set(name, Math.max(bounds.least, value))}
        <div role="group" aria-label={title} title="{title}: {says}">
          <div class="row tight">
            <span class="grow clip">{title} <span class="muted">{formatNumber(reasons[name])} px</span></span>
            <NumberField bare label="{title} threshold" {...bounds} value={thresholds[name]} set={change} />
            <span class="hint">{unit}</span>
          </div>
          <Histogram
            label="{title} scores"
            {unit}
            {...bins[name]}
            handles={[
              {
                label: `${title} limit`,
                value: thresholds[name],
                rejects: name === 'dead' ? 'below' : 'above',
                set: change,
              },
            ]}
          />
        </div>
      {/each}
    </div>
  </div>
{/if}

<style>
  .defects {
    --histogram-height: calc(var(--dock) - 92px);

    padding: 6px 12px;
  }

  .tests {
    display: grid;
    grid-template-columns: repeat(4, minmax(0, 1fr));
    gap: 16px;
    margin-top: 4px;
  }

  .tests .row {
    margin-bottom: 4px;
  }
</style>
