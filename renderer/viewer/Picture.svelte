<script lang="ts">
  import type { Picture, Viewport } from '../../electron/contract/view.ts';
  import { camera } from './camera.svelte.ts';

  const { picture, viewport }: { picture: Picture; viewport: Viewport } = $props();

  function paint(canvas: HTMLCanvasElement): void {
    const { width, height } = viewport;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const { buffer, byteOffset, length } = picture.pixels;
    const pixels = new Uint8ClampedArray(buffer, byteOffset, length);
    canvas.getContext('2d')?.putImageData(new ImageData(pixels, width, height), 0, 0);
  }

  // Until the next picture comes, the last one moves with the pointer.
  const corner = $derived(camera.toScreen({ row: viewport.top, column: viewport.left }));
</script>

<canvas style:transform="translate({corner.x}px, {corner.y}px) scale({camera.zoom / viewport.zoom})" {@attach paint}
></canvas>

<style>
  canvas {
    position: absolute;
    transform-origin: 0 0;
    image-rendering: pixelated;
  }
</style>
