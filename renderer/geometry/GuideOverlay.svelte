<script lang="ts">
  import { workspace } from '../workspace/workspace.svelte.ts';
  import DrawnRings from './DrawnRings.svelte';
  import { poniImport } from './poni-import.svelte.ts';

  $effect(() => {
    const request = workspace.frameRequest;
    const inUse = request?.recipe.geometry ? [request.recipe.geometry] : [];
    const geometries = poniImport.candidates.length > 0 ? poniImport.candidates : inUse;
    poniImport.guides.ask(request && geometries.length > 0 ? { ...request, geometries } : undefined);
  });
  $effect(() => () => poniImport.guides.ask(undefined));

  const guide = $derived(poniImport.guides.answer?.result[poniImport.candidates.length > 0 ? poniImport.previewed : 0]);
</script>

{#if guide}<DrawnRings arcs={guide.rings.flat()} beam={guide.beam} />{/if}
