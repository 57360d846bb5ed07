<script lang="ts">
  import Plot from '../plot/Plot.svelte';
  import { holeGrid } from './hole-grid.svelte.ts';

  let along = $state<'row' | 'column'>('column');
  const holes = $derived(holeGrid.measurement?.holes ?? []);
  const series = $derived(
    (['row', 'column'] as const).map((axis) => ({
      name: `in ${axis}s`,
      kind: 'points' as const,
      x: holes.map((hole) => hole[along]),
      y: holes.map(({ residual }) => residual[axis]),
    })),
  );
</script>

<Plot title="Residuals of the holes" x={{ label: along, unit: 'px' }} y={{ label: 'residual', unit: 'px' }} {series}>
  <select aria-label="Plot the residuals against" bind:value={along}>
    <option value="column">by column</option>
    <option value="row">by row</option>
  </select>
</Plot>
