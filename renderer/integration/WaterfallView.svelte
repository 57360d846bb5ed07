<script lang="ts">
  import { counted } from '../common/format.ts';
  import { workspace, type Work } from '../workspace/workspace.svelte.ts';
  import { integratedSeries } from './actions.svelte.ts';
  import HeatMap from './HeatMap.svelte';
  import { needsGeometry } from './live.svelte.ts';
  import ViewFrame from './ViewFrame.svelte';

  const { recipe }: Work = $props();
  const { result, canRun, isRunning, isStale } = $derived(integratedSeries);
</script>

<ViewFrame label="Waterfall" isBusy={isRunning}>
  {#if result}
    {const { range, firstFrame, framesPerRow, intensity, frames } = $derived(result.waterfall)}
    {const height = $derived((framesPerRow * intensity.length) / result.recipe.integration.bins)}
    <HeatMap
      title={counted(frames, 'frame') + (framesPerRow > 1 ? `, ${framesPerRow} to a row` : '')}
      recipe={result.recipe}
      {range}
      y={{ label: 'Frame', whole: true, range: [firstFrame - 0.5, firstFrame - 0.5 + height] }}
      {intensity}
      onpick={(frame) => workspace.showFrame(Math.round(frame))}
    >
      {#if isStale}
        <span class="badge">Settings have changed</span>
        <button disabled={!canRun} onclick={() => integratedSeries.run(recipe)}>Integrate again</button>
      {:else}
        <button class="quiet" disabled={!canRun} onclick={() => integratedSeries.save(recipe)}>Save as HDF5…</button>
      {/if}
    </HeatMap>
  {:else if recipe.geometry}
    <section>
      <p class="hint">
        The waterfall shows every frame's pattern, one above another. A click in it goes to that frame.
      </p>
      <button class="primary" disabled={!canRun} onclick={() => integratedSeries.run(recipe)}>
        Integrate all frames
      </button>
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
