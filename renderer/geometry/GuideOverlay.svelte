<script lang="ts">
  import { camera } from '../viewer/camera.svelte.ts';
  import { screenPoints } from '../viewer/svg.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { poniImport } from './poni-import.svelte.ts';

  $effect(() => {
    const request = workspace.frameRequest;
    const inUse = request?.recipe.geometry ? [request.recipe.geometry] : [];
    const geometries = poniImport.candidates.length > 0 ? poniImport.candidates : inUse;
    poniImport.guides.ask(request && geometries.length > 0 ? { ...request, geometries } : undefined);
  });
  $effect(() => () => poniImport.guides.ask(undefined));

  const guide = $derived(poniImport.guides.answer?.result[poniImport.candidates.length > 0 ? poniImport.previewed : 0]);
  const corner = $derived(camera.toScreen({ row: 0, column: 0 }));
  const { rows, columns } = $derived(workspace.series ?? { rows: 0, columns: 0 });
</script>

{#if guide}
  <clipPath id="detector"><rect {...corner} width={columns * camera.zoom} height={rows * camera.zoom} /></clipPath>
  <g clip-path="url(#detector)" class="rings">
    {#each guide.rings.flat() as arc, index (index)}<polyline points={screenPoints(arc)} />{/each}
  </g>
  {#if guide.beam}
    {const { x, y } = $derived(camera.toScreen(guide.beam))}
    <path class="beam" d="M{x - 9},{y}h18M{x},{y - 9}v18" />
  {/if}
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
</style>
