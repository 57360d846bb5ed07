<script lang="ts">
  import { counted } from '../common/format.ts';
  import StandingBadge from '../results/StandingBadge.svelte';
  import UsedStanding from '../results/UsedStanding.svelte';
  import { workspace, type OpenRecipe } from '../workspace/workspace.svelte.ts';
  import HeatMap from './HeatMap.svelte';
  import ViewFrame from './ViewFrame.svelte';
  import { integratedSeries } from './actions.svelte.ts';
  import { needsGeometry } from './live.svelte.ts';

  const { recipe }: OpenRecipe = $props();
  const { shown, canRun, isRunning } = $derived(integratedSeries);
</script>

<ViewFrame label="Waterfall" isBusy={isRunning}>
  {#if shown}
    {const { range, firstFrame, framesPerRow, intensity, frames } = $derived(shown.waterfall)}
    {const height = $derived((framesPerRow * intensity.length) / shown.result.basis.integration.bins)}
    <HeatMap
      title={counted(frames, 'frame') + (framesPerRow > 1 ? `, ${framesPerRow} to a row` : '')}
      recipe={{ ...shown.result.basis, calibration: recipe.calibration }}
      {range}
      y={{ label: 'Frame', whole: true, range: [firstFrame - 0.5, firstFrame - 0.5 + height] }}
      {intensity}
      onpick={(frame) => workspace.showFrame(Math.round(frame))}
    >
      {#if shown.standing.kind === 'out-of-date'}
        <StandingBadge standing={shown.standing} />
        <button disabled={!canRun} onclick={() => integratedSeries.run()}>Integrate again</button>
      {:else}
        <UsedStanding />
        <button class="quiet" disabled={!canRun} onclick={() => integratedSeries.save()}>Save as HDF5…</button>
      {/if}
    </HeatMap>
  {:else if recipe.geometry}
    <section>
      <p class="hint">
        The waterfall shows every frame's pattern, one above another. A click in it goes to that frame.
      </p>
      <button class="primary" disabled={!canRun} onclick={() => integratedSeries.run()}> Integrate all frames </button>
    </section>
  {:else}
    <p class="hint">{needsGeometry}</p>
  {/if}
</ViewFrame>

<style>
  button.primary {
    margin-top: 10px;
  }
</style>
