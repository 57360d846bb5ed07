<script lang="ts">
  import type { Point } from '../../electron/model/recipe.ts';
  import { isShape, type MaskShape } from '../../electron/model/recipe/mask.ts';
  import { camera } from '../viewer/camera.svelte.ts';
  import { display } from '../viewer/display.svelte.ts';
  import { layerStyles } from '../viewer/layer-styles.svelte.ts';
  import { screenPoints } from '../viewer/svg.ts';
  import { maskTool } from './mask-tool.svelte.ts';
  import { handlesOf, outlineOf } from './shape-editing.ts';

  const { mode, draft } = $derived(maskTool);
  const active = $derived(draft ?? (maskTool.paints ? undefined : maskTool.selectedShape));
</script>

{#snippet outline(shape: MaskShape, isActive: boolean)}
  {#if shape.kind !== 'stroke'}
    <polygon class={{ unmasks: shape.unmask }} points={screenPoints(outlineOf(shape))} />
  {:else if isActive || mode === 'select'}
    {const track = $derived(screenPoints([...shape.points, ...shape.points.slice(-1)]))}
    {#if isActive}<polyline class="swathe" points={track} stroke-width={shape.width * camera.zoom} />{/if}
    <polyline class={{ unmasks: shape.unmask }} points={track} />
  {/if}
{/snippet}

{#snippet handles(points: Point[])}
  {const size = $derived(points.length > 30 ? 4 : 7)}
  {#each points as point, index (index)}
    {const { x, y } = $derived(camera.toScreen(point))}
    <rect x={x - size / 2} y={y - size / 2} width={size} height={size} />
  {/each}
{/snippet}

{#if !layerStyles.hidden.includes('drawn') && !display.isAssembled}
  <g class="idle">
    {#each maskTool.steps as step, index (index)}
      {#if isShape(step) && index !== maskTool.selected}{@render outline(step, false)}{/if}
    {/each}
  </g>
{/if}
<g class="active">
  {#if active}
    {@render outline(active, true)}
    {#if mode === 'select'}{@render handles(handlesOf(active))}{/if}
  {/if}
  {#if maskTool.vertices.length > 0}
    <polyline points={screenPoints([...maskTool.vertices, maskTool.pointer])} />
    {@render handles(maskTool.vertices)}
  {/if}
  {#if maskTool.paints && display.hovered}
    {const { x, y } = $derived(camera.toScreen(maskTool.pointer))}
    <circle cx={x} cy={y} r={(maskTool.width / 2) * camera.zoom} />
  {/if}
</g>

<style>
  .idle {
    stroke: #8fdcff;
  }

  .active {
    stroke: #fff;
    stroke-width: 1.25;
  }

  .unmasks {
    stroke-dasharray: 4 3;
  }

  .swathe {
    stroke-opacity: 0.35;
    stroke-linecap: round;
    stroke-linejoin: round;
  }

  rect {
    fill: #0b64c0;
  }
</style>
