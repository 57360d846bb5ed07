<script lang="ts">
  import { standingOf } from '../../electron/model/results/standing.ts';
  import { mapsOf, type Work } from '../../electron/model/results/work.ts';
  import { api } from '../bridge/api.ts';
  import { Latest } from '../bridge/latest.svelte.ts';
  import Plot from '../plot/Plot.svelte';
  import type { PlotSeries } from '../plot/model.ts';
  import StandingBadge from '../results/StandingBadge.svelte';

  const { recipe, results }: Work = $props();

  const result = $derived(mapsOf({ results }, 'transfer'));
  const file = $derived(result?.maps.file);

  const reading = new Latest(api.readMapsReport);
  $effect(() => reading.ask(file));
  const transfer = $derived(reading.answer?.result.transfer);
  const levels = $derived(transfer?.levels ?? []);
  const x = $derived(levels.map(({ signal }) => signal));
  let shown = $state<'variance' | 'linearity'>('variance');

  const points = (name: string, isUsed: boolean): PlotSeries => ({
    ...{ name, x, kind: 'points' },
    y: levels.map((level) => (level.isUsed === isUsed ? level.variance.value : NaN)),
    sigma: levels.map(({ variance }) => variance.sigma),
  });
  const variances: PlotSeries[] = $derived([
    points('Fitted levels', true),
    points('Others', false),
    { name: 'Fit', x, y: levels.map(({ fitted }) => fitted), kind: 'dashed', colour: 0 },
  ]);
  const departures: PlotSeries[] = $derived.by(() => {
    const most = Math.max(...levels.map(({ variance }) => variance.value));
    const top = levels.find(({ variance }) => variance.value === most)?.signal ?? Infinity;
    const y = levels.map(({ departure, signal }) => (signal <= top ? 100 * (departure ?? NaN) : NaN));
    return y.some(Number.isFinite) ? [{ name: 'From a straight line', x, y, kind: 'points' }] : [];
  });
</script>

<Plot
  title="Photon transfer"
  x={{ label: 'Signal', unit: 'ADU' }}
  y={shown === 'variance' ? { label: 'Variance', unit: 'ADU²' } : { label: 'Departure', unit: '%' }}
  series={!transfer ? [] : shown === 'variance' ? variances : departures}
  markers={transfer?.fullWell ? [{ x: transfer.fullWell.value, label: 'Full well' }] : []}
  empty={reading.failure?.message ?? 'This needs the exposure time of each level.'}
>
  <StandingBadge standing={result && standingOf(result, recipe)} />
  <select aria-label="Curve" bind:value={shown}>
    <option value="variance">Variance</option>
    <option value="linearity">Linearity</option>
  </select>
</Plot>

<style>
  select {
    height: 24px;
  }
</style>
