<script lang="ts">
  import { extentOf } from '../plot/model.ts';
  import type { Work } from '../workspace/workspace.svelte.ts';
  import { intensities } from './intensities.svelte.ts';

  const { recipe, series }: Work = $props();

  const mostColumns = 600;
  const measured = $derived(intensities.of('series', { recipe, series }));
  $effect(() => intensities.measureIfShort('series', { recipe, series }));

  /** A bar for each frame. Where frames share one, it takes the mean furthest from the usual, so that none hides. */
  const bars = $derived.by(() => {
    if (!measured) return '';
    const means = measured.means.map((mean) => mean ?? NaN);
    const [low, high] = extentOf(means, { label: '' }, 0);
    const usual = means.filter(Number.isFinite).toSorted((a, b) => a - b)[means.length >> 1] ?? low;
    // Changes below a few per cent stay small, or a steady series would look wild.
    const span = Math.max(high - low, 0.05 * Math.abs(usual));
    const width = Math.ceil(series.frames / mostColumns);
    const columns: number[] = [];
    means.forEach((mean, i) => {
      const column = Math.floor((measured.frames[i] ?? 0) / width);
      if (Math.abs(mean - usual) >= Math.abs((columns[column] ?? usual) - usual)) columns[column] = mean;
    });
    const bar = (mean: number, column: number): string =>
      `M${column * width - 0.5},1V${0.1 + (0.8 * (high - mean)) / span}h${width}V1Z`;
    return columns.map(bar).join('');
  });
</script>

<svg viewBox="0 0 {series.frames - 1} 1" preserveAspectRatio="none" role="img" aria-label="Intensity of each frame">
  <path d={bars} />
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
    fill: var(--outline);
    opacity: 0.6;
  }

  rect {
    fill: var(--danger);
    stroke: var(--danger);
    opacity: 0.35;
    vector-effect: non-scaling-stroke;
  }
</style>
