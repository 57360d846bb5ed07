<script lang="ts">
  import { bandCorners } from '../../electron/model/mask/shapes.ts';
  import { camera } from './camera.svelte.ts';
  import { measure } from './measure.svelte.ts';
  import { cornersBetween, screenPoints } from './svg.ts';

  const { from, to } = $derived(measure.ends);
  const outline = $derived(measure.kind === 'region' ? cornersBetween(from, to) : bandCorners(from, to, measure.width));
</script>

<polygon class="halo" points={screenPoints(outline)} />
<polygon points={screenPoints(outline)} />
{#each [from, to] as end, index (index)}
  {const { x, y } = $derived(camera.toScreen(end))}
  <circle cx={x} cy={y} r="4" class={{ start: index === 0 }} />
{/each}

<style>
  polygon,
  circle {
    stroke: #fff;
    stroke-width: 1.25;
  }

  .halo {
    stroke: rgb(0 0 0 / 0.5);
    stroke-width: 3.5;
  }

  circle {
    fill: #0b64c0;
  }

  .start {
    fill: #fff;
  }
</style>
