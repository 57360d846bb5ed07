<script lang="ts">
  import { shortNameOf } from '../../electron/model/frame-values.ts';
  import { motionUnits } from '../../electron/model/geometry/figures.ts';
  import { evidenceOf } from '../../electron/model/results/standing.ts';
  import Plot from '../plot/Plot.svelte';
  import type { PlotData } from '../plot/model.ts';
  import { workspace, type OpenWork } from '../workspace/workspace.svelte.ts';

  const work: OpenWork = $props();

  const frames = $derived(evidenceOf(work).residuals?.frames ?? []);
  const motions = $derived(work.recipe.geometry?.pose.motions ?? []);
  type Frame = (typeof frames)[number];
  type View = PlotData & { shown: Frame[]; placeOf: (frame: Frame) => number };

  const ofResiduals = $derived(
    motions.map(({ kind, value }, index): View => {
      const shown = frames.filter(({ points }) => points > 0);
      const placeOf = ({ positions }: Frame): number => positions[index] ?? NaN;
      const y = shown.map(({ meanPixels }) => meanPixels);
      const sigma = shown.map(({ meanPixels, rmsPixels }) => Math.sqrt(Math.max(0, rmsPixels ** 2 - meanPixels ** 2)));
      return {
        ...{ shown, placeOf, title: `Residuals against ${shortNameOf(value)}` },
        x: { label: shortNameOf(value), unit: motionUnits[kind].symbol.trim() },
        y: { label: 'Outwards', unit: 'px' },
        series: [{ name: 'Mean ± scatter', kind: 'points', x: shown.map(placeOf), y, sigma }],
      };
    }),
  );
  const ofBeam = $derived(
    (motions.every(({ kind }) => kind === 'stage') ? (['row', 'column'] as const) : []).map((axis): View => {
      const shown = frames.filter(({ beam }) => beam !== null);
      const placeOf = ({ distance }: Frame): number => 1000 * distance;
      const y = shown.map(({ beam }) => beam?.[axis] ?? NaN);
      return {
        ...{ shown, placeOf, title: `Beam ${axis} against distance` },
        ...{ x: { label: 'Distance', unit: 'mm' }, y: { label: `Beam ${axis}`, unit: 'px' } },
        series: [{ name: `Beam ${axis}`, kind: 'points', x: shown.map(placeOf), y }],
      };
    }),
  );
  const views = $derived([...ofResiduals, ...ofBeam]);
  let chosen = $state(0);
  const view = $derived(views[chosen] ?? views[0]);

  function showNearest({ shown, placeOf }: View, place: number): void {
    const [nearest] = shown.toSorted((a, b) => Math.abs(placeOf(a) - place) - Math.abs(placeOf(b) - place));
    if (nearest) workspace.showFrame(nearest.frame);
  }
</script>

{#if view}
  {const { title, x, y, series, placeOf } = $derived(view)}
  {const onShow = $derived(frames.filter(({ frame }) => frame === workspace.frame))}
  <Plot
    {...{ title, x, y, series }}
    markers={onShow.map((frame) => ({ x: placeOf(frame), strong: true }))}
    onpick={(place) => showNearest(view, place)}
  >
    {#if views.length > 1}
      <select aria-label="Plot of the scan" bind:value={chosen}>
        {#each views as each, index (index)}<option value={index}>{each.title}</option>{/each}
      </select>
    {/if}
  </Plot>
{/if}
