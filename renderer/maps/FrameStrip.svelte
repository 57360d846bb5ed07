<script lang="ts">
  import { medianOf } from '../../electron/model/median.ts';
  import { extentOf } from '../plot/model.ts';
  import type { OpenRecipe } from '../workspace/workspace.svelte.ts';
  import { intensities } from './intensities.svelte.ts';

  const { recipe, series }: OpenRecipe = $props();

  const mostColumns = 600;
  const measured = $derived(intensities.of('series', { recipe, series }));
  $effect(() => intensities.measureIfShort('series', { recipe, series }));

  /** A step for each frame. Where frames share one, it takes the mean furthest from the usual, so that none hides. */
  const steps = $derived.by(() => {
    if (!measured) return '';
    const means = measured.means.map((mean) => mean ?? NaN);
    const [low, high] = extentOf(means, { label: '' }, 0);
    const usual = medianOf(means) || low;
    // Changes below a few per cent stay small, or a steady series would look wild.
    const span = Math.max(high - low, 0.05 * Math.abs(usual));
    const width = Math.ceil(series.frames / mostColumns);
    const columns: number[] = [];
    means.forEach((mean, i) => {
      const column = Math.floor((measured.frames[i] ?? 0) / width);
      if (Math.abs(mean - usual) >= Math.abs((columns[column] ?? usual) - usual)) columns[column] = mean;
    });
    const heightOf = (mean: number): number => 0.5 - (0.7 * (mean - (low + high) / 2)) / span;
    const stepOf = (mean: number, column: number): string =>
      `${columns[column - 1] === undefined ? 'M' : 'L'}${column * width - 0.5},${heightOf(mean)}h${width}`;
    return columns.map(stepOf).join('');
  });
</script>

<svg viewBox="0 0 {series.frames - 1} 1" preserveAspectRatio="none" role="img" aria-label="Intensity of each frame">
  <path d={steps} />
  {#each recipe.maps.statistics.leftOut as { start, end } (start)}
    <rect x={start - 0.5} width={end - start} height="1" />
  {/each}
</svg>

<style>
  svg {
    display: block;
    width: 100%;
    height: 100%;
  }

  path {
    fill: none;
    stroke: var(--muted);
    stroke-width: 1.5;
    vector-effect: non-scaling-stroke;
  }

  rect {
    fill: var(--danger);
    stroke: var(--danger);
    opacity: 0.25;
    vector-effect: non-scaling-stroke;
  }
</style>
