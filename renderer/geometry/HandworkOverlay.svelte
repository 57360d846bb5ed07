<script lang="ts">
  import { linesOf } from '../../electron/model/calibrants/calibrants.ts';
  import { camera } from '../viewer/camera.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { ringTool } from './ring-tool.svelte.ts';

  const calibration = $derived(workspace.work?.recipe.calibration);
  const removed = $derived(calibration?.removed ?? []);
  const lines = $derived(calibration?.calibrant ? linesOf(calibration.calibrant) : []);
</script>

{#each ringTool.disc ? [...removed, ringTool.disc] : removed as disc, index (index)}
  {const { x, y } = $derived(camera.toScreen(disc))}
  <circle class="removed" cx={x} cy={y} r={disc.radius * camera.zoom} />
{/each}
{#each calibration?.picks ?? [] as pick, index (index)}
  {const { x, y } = $derived(camera.toScreen(pick))}
  <circle class="pick" cx={x} cy={y} r="5" />
  <text x={x + 9} y={y - 7}>{lines[pick.line]?.label}</text>
{/each}

<style>
  .removed {
    fill: rgb(255 95 162 / 0.2);
    stroke: #ff5fa2;
  }

  .pick {
    stroke: #fff;
    stroke-width: 2;
  }

  text {
    fill: #fff;
    stroke: #000;
    stroke-width: 3;
    paint-order: stroke;
    font-size: 12px;
  }
</style>
