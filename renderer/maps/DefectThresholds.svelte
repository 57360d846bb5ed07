<script lang="ts">
  import { untrack } from 'svelte';
  import { formatRanges, rangesOf } from '../../electron/model/frame-ranges.ts';
  import type { Thresholds } from '../../electron/model/recipe/maps.ts';
  import { standingOf } from '../../electron/model/results/standing.ts';
  import type { Work } from '../../electron/model/results/work.ts';
  import { api } from '../bridge/api.ts';
  import { Latest } from '../bridge/latest.svelte.ts';
  import NoticeList from '../common/NoticeList.svelte';
  import NumberField from '../common/NumberField.svelte';
  import { counted, formatNumber } from '../common/format.ts';
  import Histogram from '../plot/Histogram.svelte';
  import StandingBadge from '../results/StandingBadge.svelte';
  import ViewMapButton from '../viewer/ViewMapButton.svelte';
  import { display } from '../viewer/display.svelte.ts';
  import { resultWithDefects, setMapSetting } from './maps.svelte.ts';

  const { recipe, results }: Work = $props();
  const result = $derived(resultWithDefects({ results }));
  const file = $derived(result?.maps.file ?? null);
  const { thresholds } = $derived(recipe.maps);

  const counting = new Latest(api.countDefects);
  $effect(() => counting.ask(file === null ? undefined : { file, thresholds }));

  const picture = $derived({
    title: 'Defects: 1 dead, 2 weak, 3 hot, 4 noisy',
    source: { kind: 'computed', name: 'defects', settings: { file, thresholds } } as const,
    madeAs: file ?? undefined,
  });
  // The picture of the defects follows the limits too.
  $effect(() => {
    const next = picture;
    untrack(() => display.map?.title === next.title && display.showMap(next));
  });

  const tests = [
    { name: 'dead', title: 'Dead', unit: '', says: "below this share of the neighbours' response", least: 0, most: 1 },
    { name: 'weak', title: 'Weak', unit: 'σ', says: 'so many σ below the neighbours', least: 0.1 },
    { name: 'hot', title: 'Hot', unit: 'σ', says: 'so many σ above the neighbours', least: 0.1 },
    { name: 'noisy', title: 'Noisy', unit: 'σ', says: "so many σ above the neighbours' noise", least: 0.1 },
  ] as const;

  const set = (name: keyof Thresholds, value: number): void =>
    setMapSetting('thresholds', { ...thresholds, [name]: value }, `${name} threshold`);
  const lines = (kind: string, numbers: number[]): string[] =>
    numbers.length > 0 ? [`bad ${kind} at ${formatRanges(rangesOf(numbers))}`] : [];
</script>

{#if counting.failure}
  <NoticeList failure={counting.failure} />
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
      <StandingBadge
        standing={result &&
          standingOf(result, { ...recipe, maps: { ...recipe.maps, thresholds: result.basis.maps.thresholds } })}
      />
      <ViewMapButton {...picture} />
    </div>
    <div class="tests">
      {#each tests as { name, title, unit, says, ...bounds } (name)}
        {const change = (value: number): void => set(name, Math.max(bounds.least, value))}
        <div role="group" aria-label={title} title="{title}: {says}">
          <div class="row tight">
            <span class="grow clip">{title} <span class="muted">{formatNumber(reasons[name])} px</span></span>
            <NumberField bare label="{title} threshold" {unit} {...bounds} value={thresholds[name]} set={change} />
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
