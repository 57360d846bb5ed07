<script lang="ts">
  import NoticeList from '../common/NoticeList.svelte';
  import { display } from '../viewer/display.svelte.ts';
  import type { OpenRecipe } from '../workspace/workspace.svelte.ts';
  import DrawTools from './DrawTools.svelte';
  import ImportPreview from './ImportPreview.svelte';
  import LayerList from './LayerList.svelte';
  import { maskImport } from './mask-import.svelte.ts';
  import ShapeList from './ShapeList.svelte';

  const work: OpenRecipe = $props();

  const notices = $derived(display.report?.notices.filter(({ code }) => code === 'mask-rule' || code === 'mask-rows'));
</script>

{#if maskImport.pending}
  <ImportPreview recipe={work.recipe} pending={maskImport.pending} />
{:else}
  <DrawTools />
  <NoticeList {notices} />
  <LayerList recipe={work.recipe} />
  <ShapeList />
{/if}
