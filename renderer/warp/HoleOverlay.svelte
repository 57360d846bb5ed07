<script lang="ts">
  import { camera, type ScreenPoint } from '../viewer/camera.svelte.ts';
  import { holeGrid } from './hole-grid.svelte.ts';

  const { measurement, arrows, magnification } = $derived(holeGrid);
  const at = (x: number, y: number): string => `${x.toFixed(1)},${y.toFixed(1)}`;
  const isInSight = ({ x, y }: ScreenPoint): boolean =>
    x > -50 && y > -50 && x < camera.width + 50 && y < camera.height + 50;

  function arrow(from: ScreenPoint, to: ScreenPoint): string {
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    const head = Math.min(5, length / 2.5) / (length || 1);
    const [x, y] = [(from.x - to.x) * head, (from.y - to.y) * head];
    const barbs = `M${at(to.x + x - y / 2, to.y + y + x / 2)}L${at(to.x, to.y)}l${at(x + y / 2, y - x / 2)}`;
    return `M${at(from.x, from.y)}L${at(to.x, to.y)}${barbs}`;
  }

  // One path, since there may be tens of thousands of holes.
  const path = $derived(
    (measurement?.holes ?? [])
      .map((hole) => {
        const from = camera.toScreen(hole);
        const { row, column } = hole[arrows];
        const end = { row: hole.row + magnification * row, column: hole.column + magnification * column };
        return isInSight(from) ? arrow(from, camera.toScreen(end)) : '';
      })
      .join(''),
  );
  const crosses = $derived(
    (measurement?.rejected ?? [])
      .map((hole) => camera.toScreen(hole))
      .map(({ x, y }) => `M${at(x - 5, y - 5)}l10,10m0,-10l-10,10`)
      .join(''),
  );
</script>

<path class="halo" d={path} />
<path class="arrows" d={path} />
<path class="rejected" d={crosses} />

<style>
  path {
    fill: none;
    stroke-linecap: round;
  }

  .halo {
    stroke: rgb(0 0 0 / 0.6);
    stroke-width: 3;
  }

  .arrows {
    stroke: #3df5ff;
    stroke-width: 1.25;
  }

  .rejected {
    stroke: #ff5f6d;
    stroke-width: 2;
  }
</style>
