<script lang="ts">
  import type { MeasuredPoint } from '../../electron/model/summaries/ring-evidence.ts';
  import { camera } from '../viewer/camera.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import DrawnRings from './DrawnRings.svelte';
  import { calibrator } from './calibration.svelte.ts';
  import { ringTool } from './ring-tool.svelte.ts';

  const { evidence } = $derived(calibrator);
  /** Seen from afar, the points would hide the rings that they lie on. */
  const showsPoints = $derived(camera.zoom >= 1.5 || ringTool.mode === 'remove');
  const showsModules = $derived(workspace.work?.recipe.calibration.modules !== 'none');

  const dots = (points: MeasuredPoint[]): string =>
    points
      .map((point) => camera.toScreen(point))
      .map(({ x, y }) => `M${x.toFixed(1)},${y.toFixed(1)}h0`)
      .join('');
</script>

{#if evidence}
  <DrawnRings arcs={evidence.predicted.flatMap(({ arcs }) => arcs)} beam={evidence.beam} />
  {#if showsPoints}
    <path class="points" d={dots(evidence.points.filter(({ isOutlier }) => !isOutlier))} />
    <path class="points outliers" d={dots(evidence.points.filter(({ isOutlier }) => isOutlier))} />
  {/if}
  {#each showsModules ? evidence.modules : [] as { top, left, height, width }, index (index)}
    <text {...camera.toScreen({ row: top + height / 2, column: left + width / 2 })}>{index + 1}</text>
  {/each}
{/if}

<style>
  .points {
    stroke: #7dff6b;
    stroke-width: 3.5;
    stroke-linecap: round;
  }

  .outliers {
    stroke: #ff5fa2;
    stroke-width: 5;
  }

  text {
    fill: #fff;
    stroke: #000;
    stroke-width: 3;
    paint-order: stroke;
    font-weight: 600;
    text-anchor: middle;
    dominant-baseline: middle;
  }
</style>
