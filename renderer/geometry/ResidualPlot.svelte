<script lang="ts">
  import type { MeasuredPoint } from '../../electron/model/summaries/ring-evidence.ts';
  import { degrees } from '../common/format.ts';
  import Plot from '../plot/Plot.svelte';
  import type { Axis, PlotSeries } from '../plot/model.ts';
  import { calibrator } from './calibration.svelte.ts';

  /** `groupOf` gives the place along x at which a point's group is drawn. */
  const groupings = {
    ring: { axis: { label: 'Ring', whole: true }, groupOf: ({ line }) => line + 1 },
    azimuth: {
      axis: { label: 'Azimuth', unit: '°', range: [-180, 180] },
      groupOf: ({ azimuth }) => 15 * Math.floor(degrees(azimuth) / 15) + 7.5,
    },
    module: { axis: { label: 'Module' }, groupOf: ({ module }) => module + 1 },
  } satisfies Record<string, { axis: Axis; groupOf: (point: MeasuredPoint) => number }>;

  let chosen = $state<keyof typeof groupings>('ring');
  const { evidence, rings } = $derived(calibrator);
  const hasModules = $derived((evidence?.modules.length ?? 0) > 1);
  const by = $derived(chosen === 'module' && !hasModules ? 'ring' : chosen);
  const points = $derived(evidence?.points.filter(({ isOutlier }) => !isOutlier) ?? []);
  const meanOf = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
  const rms = $derived(Math.sqrt(meanOf(points.map(({ residual }) => residual ** 2))));

  const series: PlotSeries[] = $derived.by(() => {
    if (points.length === 0) return [];
    const { groupOf } = groupings[by];
    // Within a ring or a module, the points are spread out by their azimuth.
    const placeOf = (point: MeasuredPoint): number =>
      by === 'azimuth' ? degrees(point.azimuth) : groupOf(point) + (0.3 * point.azimuth) / Math.PI;
    const x = [...new Set(points.map(groupOf))].sort((a, b) => a - b);
    const groups = x.map((place) => points.filter((point) => groupOf(point) === place).map(({ residual }) => residual));
    const y = groups.map(meanOf);
    const sigma = groups.map((group, index) =>
      Math.sqrt(meanOf(group.map((residual) => (residual - (y[index] ?? 0)) ** 2))),
    );
    return [
      { name: 'Points', kind: 'points', x: points.map(placeOf), y: points.map(({ residual }) => residual) },
      { name: 'Mean ± scatter', kind: 'points', x, y, sigma },
    ];
  });
</script>

<div class="measured" aria-busy={rings.busy}>
  <Plot
    title="Residuals by {by}"
    x={groupings[by].axis}
    y={{ label: 'Outwards', unit: 'px' }}
    {series}
    isWaiting={!evidence && !rings.failure}
    empty={rings.failure?.message ?? (evidence ? 'No rings near their predicted places.' : 'Measuring the rings…')}
  >
    {#if points.length > 0}<span class="hint">{rms.toFixed(3)} px RMS, measured anew</span>{/if}
    <select aria-label="Residuals by" bind:value={chosen}>
      <option value="ring">By ring</option>
      <option value="azimuth">By azimuth</option>
      <option value="module" disabled={!hasModules}>By module</option>
    </select>
  </Plot>
</div>

<style>
  .measured {
    display: contents;
  }

  select {
    height: 22px;
    font-size: 12px;
  }
</style>
