<script lang="ts">
  import type { Point } from '../../electron/model/recipe.ts';
  import { camera } from '../viewer/camera.svelte.ts';
  import { screenPoints } from '../viewer/svg.ts';

  const { arcs, beam }: { arcs: Point[][]; beam: Point | null } = $props();
</script>

<g clip-path="url(#image-bounds)" class="rings">
  {#each arcs as arc, index (index)}
    {const points = $derived(screenPoints(arc))}
    <polyline class="casing" {points} />
    <polyline {points} />
  {/each}
</g>
{#if beam}
  {const { x, y } = $derived(camera.toScreen(beam))}
  <path class="beam" d="M{x - 9},{y}h18M{x},{y - 9}v18" />
{/if}

<style>
  .rings,
  .beam {
    stroke: #3df5ff;
    stroke-width: 1.25;
  }

  .rings {
    stroke-dasharray: 7 9;
  }

  /* Sets the line off from a bright ring. */
  .casing {
    stroke: #003a4d;
    stroke-width: 2.75;
  }
</style>
