<script lang="ts">
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import type { Rendering, Viewport } from '../../electron/contract/view.ts';
  import { camera } from './camera.svelte.ts';
  import { imageDataOf } from './image-data.ts';
  import type { PlacedTile } from './picture-feed.svelte.ts';
  import PixelNumbers from './PixelNumbers.svelte';
  import { areaOf } from './tiles.ts';

  /** All have the zoom of `origin`. */
  const { tiles, origin }: { tiles: PlacedTile[]; origin: Viewport } = $props();

  function paint(canvas: HTMLCanvasElement, pixels: Rendering['pixels'], viewport: Viewport): void {
    const { width, height } = viewport;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext('2d')?.putImageData(imageDataOf({ pixels }, viewport), 0, 0);
  }

  const ratio = $derived(devicePixelRatio.current ?? 1);
  /** A canvas whose size is no whole number of the screen's pixels would be stretched to one. */
  const css = (screenPixels: number): string => `${screenPixels / ratio}px`;

  // A pan only moves the tiles. So does a zoom, until the next picture comes.
  const matrix = $derived.by(() => {
    const { x, y } = camera.toScreen({ row: origin.top, column: origin.left });
    const corner = [x, y].map((at) => Math.round(at * ratio) / ratio);
    return [...camera.axes.map((entry) => (entry * camera.zoom * ratio) / origin.zoom), ...corner];
  });
  const first = $derived(areaOf(origin));
</script>

<div style:transform="matrix({matrix.join()})">
  {#each tiles as tile, index (index === 0 || tile.viewport)}
    {const { pixels, viewport } = $derived(tile)}
    {const { left, top } = $derived(areaOf(viewport))}
    <canvas
      style:translate="{css(left - first.left)}
      {css(top - first.top)}"
      style:width={css(viewport.width)}
      style:height={css(viewport.height)}
      {@attach (canvas) => paint(canvas, pixels, viewport)}
    ></canvas>
  {/each}
</div>
{#if tiles[0]?.numbers}<PixelNumbers {tiles} />{/if}

<style>
  div,
  canvas {
    position: absolute;
    transform-origin: 0 0;
    image-rendering: pixelated;
  }
</style>
