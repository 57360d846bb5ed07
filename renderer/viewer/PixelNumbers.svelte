<script lang="ts">
  import type { Point } from '../../electron/model/recipe.ts';
  import { camera } from './camera.svelte.ts';
  import type { PlacedTile } from './picture-feed.svelte.ts';

  const { tiles }: { tiles: PlacedTile[] } = $props();

  function isBright({ pixels, viewport }: PlacedTile, { row, column }: Point): boolean {
    const { top, left, zoom, width, height } = viewport;
    const within = (at: number, length: number): number => Math.max(0, Math.min(length - 1, Math.floor(at * zoom)));
    const start = 4 * (within(row - top, height) * width + within(column - left, width));
    const [red = 0, green = 0, blue = 0] = pixels.subarray(start, start + 3);
    return 0.3 * red + 0.59 * green + 0.11 * blue > 130;
  }

  function numbersOf(tile: PlacedTile): { centre: Point; value: number; isOnBright: boolean }[] {
    const { top = 0, left = 0, columns = 1, values = [] } = tile.numbers ?? {};
    return Array.from(values, (value, index) => {
      const centre = { row: top + Math.floor(index / columns) + 0.5, column: left + (index % columns) + 0.5 };
      return { centre, value, isOnBright: isBright(tile, centre) };
    }).filter(({ value }) => !Number.isNaN(value));
  }

  /** By pixel, since one may lie in several tiles. */
  const numbers = $derived(
    new Map(tiles.flatMap(numbersOf).map((one) => [`${one.centre.row} ${one.centre.column}`, one])),
  );

  function isInSight(centre: Point): boolean {
    const { x, y } = camera.toScreen(centre);
    const half = camera.zoom / 2;
    return x > -half && y > -half && x < camera.width + half && y < camera.height + half;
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

<svg aria-hidden="true">
  {#each [...numbers].filter(([, { centre }]) => isInSight(centre)) as [pixel, { centre, value, isOnBright }] (pixel)}
    <text {...camera.toScreen(centre)} class={{ dark: isOnBright }}>{written(value)}</text>
  {/each}
</svg>

<style>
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
