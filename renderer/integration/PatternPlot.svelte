<script lang="ts">
  import type { Recipe } from '../../electron/model/recipe.ts';
  import { binCentres } from '../../electron/model/units/radial-units.ts';
  import { api } from '../bridge/api.ts';
  import { counted } from '../common/format.ts';
  import Plot from '../plot/Plot.svelte';
  import UsedStanding from '../results/UsedStanding.svelte';
  import { display } from '../viewer/display.svelte.ts';
  import LinesSwitch, { lines } from './LinesSwitch.svelte';
  import { calibrantLines, radialAxis } from './axes.ts';
  import { LiveIntegration } from './live.svelte.ts';

  const { recipe }: { recipe: Recipe } = $props();

  /** A line needs two neighbours that have a value. */
  const mostBinsAsPoints = 20;

  const live = new LiveIntegration(api.integrateFrame);
  const { request, result } = $derived(live.answer ?? { request: undefined, result: undefined });
  // Until the next pattern comes, the last one keeps its own axis.
  const shown = $derived(request?.recipe ?? recipe);
  const series = $derived.by(() => {
    if (!result) return [];
    const { bins, sectors, logarithmic } = shown.integration;
    const names = sectors.length > 0 ? sectors.map(([from, to]) => `${from}° to ${to}°`) : ['Intensity'];
    return names.map((name, sector) => ({
      ...{ name, x: binCentres(result.range, bins, logarithmic) },
      kind: bins <= mostBinsAsPoints ? ('points' as const) : undefined,
      y: result.intensity.subarray(sector * bins, (sector + 1) * bins),
      sigma: result.sigma.subarray(sector * bins, (sector + 1) * bins),
    }));
  });
  const markers = $derived(calibrantLines(shown));
  const lacking = $derived(result?.saturated.filter((_, bin) => Number.isNaN(result.intensity[bin])) ?? []);
  const saturatedBins = $derived(lacking.filter((share) => share > 0).length);
  const emptyBins = $derived(lacking.length - saturatedBins);
</script>

<div role="group" aria-label="Pattern" aria-busy={live.isBusy}>
  <Plot
    title={request ? `Pattern of frame ${request.frame}` : 'Pattern'}
    x={radialAxis(shown, result?.range)}
    y={{ label: 'Intensity', unit: display.report?.unit }}
    {series}
    markers={lines.areShown ? markers : []}
    empty={live.absence}
    isWaiting={live.isBusy && !live.hasFailed}
    logSwitch
  >
    <UsedStanding />
    {#if emptyBins > 0}
      <span class="hint" title="No valid pixel lies in them. They are gaps in the curve.">
        {counted(emptyBins, 'empty bin')}
      </span>
    {/if}
    {#if saturatedBins > 0}
      <span class="badge" title="Over 1% of their pixels are saturated, so they would come out too low. They are gaps.">
        {counted(saturatedBins, 'saturated bin')}
      </span>
    {/if}
    {#if markers.length > 0}<LinesSwitch />{/if}
  </Plot>
</div>

<style>
  div {
    display: flex;
    flex: 1;
    height: 100%;
    min-width: 0;
  }
</style>
