<script lang="ts">
  import type { MaskShape, Point } from '../../electron/contract/recipe.ts';
  import NumberField from '../common/NumberField.svelte';
  import { maskTool } from './mask-tool.svelte.ts';

  const { shape }: { shape: MaskShape } = $props();

  const far = 1e6;
  const boxFields = [
    ['top', 'Top', -far],
    ['left', 'Left', -far],
    ['height', 'Height', 0.01],
    ['width', 'Width', 0.01],
  ] as const;
  const axes: (keyof Point)[] = ['row', 'column'];

  function change(to: MaskShape, field: string): void {
    maskTool.replaceSelected(to, `shape ${maskTool.selected ?? ''} ${field}`);
  }
</script>

<div class="fields">
  {#if shape.kind === 'polygon'}
    {#each shape.points as point, index (index)}
      <div class="row">
        <span class="grow muted">Corner {index + 1}</span>
        {#each axes as axis (axis)}
          {const label = $derived(`Corner ${index + 1} ${axis}`)}
          <NumberField
            bare
            {label}
            least={-far}
            most={far}
            value={point[axis]}
            set={(value) => change({ ...shape, points: shape.points.with(index, { ...point, [axis]: value }) }, label)}
          />
        {/each}
      </div>
    {/each}
    <p class="hint">Row and column, in pixels.</p>
  {:else}
    {#each boxFields as [key, label, least] (key)}
      <NumberField
        {label}
        unit="px"
        {least}
        most={far}
        value={shape[key]}
        set={(value) => change({ ...shape, [key]: value }, key)}
      />
    {/each}
  {/if}
</div>

<style>
  .fields {
    display: grid;
    gap: 4px;
    padding: 6px 0 8px 11px;
  }
</style>
