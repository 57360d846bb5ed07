<script lang="ts">
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import type { Point } from '../../electron/contract/recipe.ts';
  import type { Rendering, Viewport } from '../../electron/contract/view.ts';
  import { camera } from './camera.svelte.ts';
  import { imageDataOf } from './image-data.ts';

  const { rendering, viewport }: { rendering: Rendering; viewport: Viewport } = $props();

  function paint(canvas: HTMLCanvasElement): void {
    const { width, height } = viewport;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext('2d')?.putImageData(imageDataOf(rendering, viewport), 0, 0);
  }

  // Until the next picture comes, the last one moves with the pointer.
  const matrix = $derived.by(() => {
    const ratio = devicePixelRatio.current ?? 1;
    const { x, y } = camera.toScreen({ row: viewport.top, column: viewport.left });
    const corner = [x, y].map((at) => Math.round(at * ratio) / ratio);
    return [...camera.axes.map((entry) => (entry * camera.zoom) / viewport.zoom), ...corner];
  });

  function isBright({ row, column }: Point): boolean {
    const { top, left, zoom, width, height } = viewport;
    const within = (at: number, length: number): number => Math.max(0, Math.min(length - 1, Math.floor(at * zoom)));
    const start = 4 * (within(row - top, height) * width + within(column - left, width));
    const [red = 0, green = 0, blue = 0] = rendering.pixels.subarray(start, start + 3);
    return 0.3 * red + 0.59 * green + 0.11 * blue > 130;
  }

  /** As many digits as fit into a pixel. */
  function written(value: number): string {
    const room = Math.floor(camera.zoom / 7.2);
    if (Number.isInteger(value) && String(value).length <= room) return String(value);
    const forms = [5, 4, 3, 2].flatMap((digits) => [
      String(Number(value.toPrecision(digits))),
      value.toExponential(digits - 1).replace('+', ''),
    ]);
    return forms.find((form) => form.length <= room) ?? value.toExponential(0).replace('+', '');
  }
</script>

<canvas style:transform="matrix({matrix.join()})" {@attach paint}></canvas>
{#if rendering.numbers}
  {const { top, left, columns, values } = $derived(rendering.numbers)}
  <svg aria-hidden="true">
    {#each values as value, index (index)}
      {const centre = $derived({
        row: top + Math.floor(index / columns) + 0.5,
        column: left + (index % columns) + 0.5,
      })}
      {#if !Number.isNaN(value)}<text {...camera.toScreen(centre)} class={{ dark: isBright(centre) }}>
          {written(value)}
        </text>{/if}
    {/each}
  </svg>
{/if}

<style>
  canvas {
    position: absolute;
    transform-origin: 0 0;
    image-rendering: pixelated;
  }

  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    fill: #fff;
    font-size: 11px;
    text-anchor: middle;
    dominant-baseline: central;
  }

  .dark {
    fill: #000;
  }
</style>
