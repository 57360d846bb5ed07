<script lang="ts">
  import { figureNames, figureStyle } from '../../electron/model/run-figures.ts';
  import type { RunSummary } from '../../electron/model/runs.ts';
  import { api } from '../bridge/api.ts';
  import Plot from '../plot/Plot.svelte';
  import type { PlotSeries } from '../plot/model.ts';
  import { history } from './history.svelte.ts';
  import { watch } from './watch.svelte.ts';

  const found = watch(api.runHistory, () => history.filter);
  const runs = $derived(found.result?.toReversed() ?? []);
  const timeOf = ({ createdAt }: RunSummary): number => Date.parse(createdAt);
  const withFigure = (name: string): RunSummary[] => runs.filter(({ figures }) => Object.hasOwn(figures, name));
  const varies = (name: string): boolean =>
    new Set(withFigure(name).map(({ figures }) => figures[name]?.value)).size > 1;
  const names = $derived(figureNames(runs.map(({ figures }) => figures)));
  const steady = $derived(names.filter((name) => !varies(name)).map((name) => figureStyle(name).label));
  const markers = $derived(
    runs.filter(({ id }) => history.selected.includes(id)).map((run) => ({ x: timeOf(run), strong: true })),
  );

  function seriesOf(name: string): PlotSeries {
    const { label, scale } = figureStyle(name);
    const figures = withFigure(name).map((run) => run.figures[name]);
    return {
      name: label,
      kind: 'points',
      x: withFigure(name).map(timeOf),
      y: figures.map((figure) => (figure?.value ?? NaN) * scale),
      sigma: figures.map((figure) => (figure?.sigma ?? NaN) * scale),
    };
  }

  function pick(name: string, time: number): void {
    const [nearest] = withFigure(name).toSorted((a, b) => Math.abs(timeOf(a) - time) - Math.abs(timeOf(b) - time));
    if (nearest) history.selected = [nearest.id];
  }
</script>

<div class="plots">
  {#if runs.length > 1}
    {#each names.filter(varies) as name (name)}
      {const { label, unit } = $derived(figureStyle(name))}
      <Plot
        title={label}
        x={{ label: 'Saved', time: true }}
        y={{ label, unit: withFigure(name).at(-1)?.figures[name]?.unit ?? unit }}
        series={[seriesOf(name)]}
        {markers}
        height={210}
        onpick={(time) => pick(name, time)}
      />
    {/each}
    {#if steady.length > 0}<p class="hint">The same in every run: {steady.join(', ')}.</p>{/if}
  {:else if found.problem ?? found.result}
    <p class="hint">{found.problem ?? 'Drift is plotted once a detector has two runs.'}</p>
  {/if}
</div>

<style>
  .plots {
    display: grid;
    flex: 1;
    grid-template-columns: repeat(auto-fill, minmax(340px, 1fr));
    align-content: start;
    gap: 10px 14px;
    padding: 10px 14px;
    overflow-y: auto;
    scrollbar-width: thin;
  }

  p {
    grid-column: 1 / -1;
    padding: 4px;
    text-align: center;
  }
</style>
