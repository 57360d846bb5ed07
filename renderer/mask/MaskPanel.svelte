<script lang="ts">
  import Warnings from '../common/Warnings.svelte';
  import { display } from '../viewer/display.svelte.ts';
  import type { Work } from '../workspace/workspace.svelte.ts';
  import DrawTools from './DrawTools.svelte';
  import ImportPreview from './ImportPreview.svelte';
  import LayerList from './LayerList.svelte';
  import { maskImport } from './mask-import.svelte.ts';
  import ShapeList from './ShapeList.svelte';

  const work: Work = $props();

  const warnings = $derived(display.report?.warnings.filter((warning) => warning.startsWith("The mask's")) ?? []);
</script>

{#if maskImport.pending}
  <ImportPreview {...work} {...maskImport.pending} />
{:else}
  <DrawTools />
  <Warnings {warnings} />
  <LayerList recipe={work.recipe} />
  <ShapeList />
{/if}
