<script lang="ts">
  import type { Recipe } from '../../electron/model/recipe.ts';
  import { binCentres } from '../../electron/model/units/radial-units.ts';
  import { counted } from '../common/format.ts';
  import Plot from '../plot/Plot.svelte';
  import StandingBadge from '../results/StandingBadge.svelte';
  import UsedStanding from '../results/UsedStanding.svelte';
  import LinesSwitch, { lines } from './LinesSwitch.svelte';
  import { integratedSeries } from './actions.svelte.ts';
  import { calibrantLines, radialAxis } from './axes.ts';

  const { recipe }: { recipe: Recipe } = $props();
  const { shown } = $derived(integratedSeries);
</script>

{#if shown}
  {const { range, intensity, frames } = $derived(shown.waterfall)}
  {const { integration, absoluteScale } = $derived(shown.basis)}
  {const markers = $derived(calibrantLines({ ...shown.basis, calibration: recipe.calibration }))}
  <Plot
    title="Pattern of {counted(frames, 'frame')}"
    x={radialAxis(shown.basis, range)}
    y={{ label: 'Intensity', unit: absoluteScale.enabled ? absoluteScale.unit : undefined }}
    series={[{ name: 'Intensity', x: binCentres(range, integration.bins, integration.logarithmic), y: intensity }]}
    markers={lines.areShown ? markers : []}
    logSwitch
  >
    {#if shown.standing && shown.standing.kind !== 'current'}<StandingBadge standing={shown.standing} />{/if}
    <UsedStanding />
    {#if markers.length > 0}<LinesSwitch />{/if}
  </Plot>
{/if}
