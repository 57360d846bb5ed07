<script lang="ts">
  import type { MaskShape, Point } from '../../electron/contract/recipe.ts';
  import { camera } from '../viewer/camera.svelte.ts';
  import { screenPoints } from '../viewer/svg.ts';
  import { maskTool } from './mask-tool.svelte.ts';
  import { cornersOf } from './shape-editing.ts';

  const active = $derived(maskTool.draft ?? maskTool.selectedShape);
</script>

{#snippet outline(shape: MaskShape)}
  {#if shape.kind === 'ellipse'}
    {const { x, y } = $derived(
      camera.toScreen({ row: shape.top + shape.height / 2, column: shape.left + shape.width / 2 }),
    )}
    <ellipse cx={x} cy={y} rx={(shape.width / 2) * camera.zoom} ry={(shape.height / 2) * camera.zoom} />
  {:else}
    <polygon points={screenPoints(cornersOf(shape))} />
  {/if}
{/snippet}

{#snippet handles(points: Point[])}
  {#each points as point, index (index)}
    {const { x, y } = $derived(camera.toScreen(point))}
    <rect x={x - 3.5} y={y - 3.5} width="7" height="7" />
  {/each}
{/snippet}

<g class="idle">
  {#each maskTool.shapes as shape, index (index)}
    {#if index !== maskTool.selected}{@render outline(shape)}{/if}
  {/each}
</g>
<g class="active">
  {#if active}
    {@render outline(active)}
    {#if maskTool.mode === 'select'}{@render handles(cornersOf(active))}{/if}
  {/if}
  {#if maskTool.vertices.length > 0}
    <polyline points={screenPoints([...maskTool.vertices, maskTool.pointer])} />
    {@render handles(maskTool.vertices)}
  {/if}
</g>

<style>
  .idle {
    stroke: #8fdcff;
  }

  .active {
    stroke: #fff;
    stroke-width: 1.5;
  }

  rect {
    fill: #0b64c0;
  }
</style>
