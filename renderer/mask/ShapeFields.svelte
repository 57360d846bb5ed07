<script lang="ts">
  import type { Point } from '../../electron/model/recipe.ts';
  import { isOperation, largestGrowth, type MaskStep } from '../../electron/model/recipe/mask.ts';
  import type { NumberBounds } from '../../electron/model/text/decimal.ts';
  import NumberField from '../common/NumberField.svelte';
  import { maskTool } from './mask-tool.svelte.ts';
  import { moved } from './shape-editing.ts';

  const { step }: { step: MaskStep } = $props();

  const far = 1e6;
  const anywhere = { least: -far, most: far };
  const size = { least: 0.01, most: far };
  const axes: (keyof Point)[] = ['row', 'column'];
  let chosenCorner = $state(1);

  const change = (to: Partial<MaskStep>, control?: string): void =>
    maskTool.replaceSelected({ ...step, ...to } as MaskStep, control);
</script>

{#snippet number(label: string, value: number, bounds: NumberBounds, to: (value: number) => object, unit = 'px')}
  <NumberField {label} {unit} {...bounds} {value} set={(typed) => change(to(typed), label)} />
{/snippet}

{#snippet place(name: string, point: Point, to: (point: Point) => object)}
  <div class="row place">
    <span class="grow muted clip">{name}</span>
    {#each axes as axis (axis)}
      {const label = $derived(`${name} ${axis}`)}
      <span class="hint">{axis === 'row' ? 'row' : 'col.'}</span>
      <NumberField
        bare
        {label}
        unit="px"
        {...anywhere}
        value={point[axis]}
        set={(at) => change(to({ ...point, [axis]: at }), label)}
      />
    {/each}
  </div>
{/snippet}

<div class="fields">
  {#if isOperation(step)}
    {#if step.kind !== 'invert'}
      {@render number('By', step.pixels, { whole: true, least: 1, most: largestGrowth }, (pixels) => ({ pixels }))}
    {/if}
    <select aria-label="Applies to" bind:value={() => step.scope, (scope) => change({ scope })}>
      <option value="drawn">The shapes above</option>
      <option value="all">Every layer, and the shapes above</option>
    </select>
  {:else}
    {#if step.kind === 'pixels'}
      <p class="hint">Drawn on the assembled view. It stays on its pixels, so draw it again to change it.</p>
    {:else if step.kind === 'line'}
      {@render place('From', step.from, (from) => ({ from }))}
      {@render place('To', step.to, (to) => ({ to }))}
    {:else if step.kind === 'sector'}
      {@render place('Centre', step.centre, (centre) => ({ centre }))}
      {@render number('Inner radius', step.inner, { least: 0, most: step.outer - 0.01 }, (inner) => ({ inner }))}
      {@render number('Outer radius', step.outer, { least: step.inner + 0.01, most: far }, (outer) => ({ outer }))}
      {@render number('Start', step.start, { least: -360, most: 360 }, (start) => ({ start }), '°')}
      {@render number('Sweep', step.sweep, { least: 0.01, most: 360 }, (sweep) => ({ sweep }), '°')}
    {:else if 'points' in step}
      {const { points } = $derived(step)}
      {const least = (axis: keyof Point): number => points.reduce((at, point) => Math.min(at, point[axis]), Infinity)}
      {const isShort = $derived(points.length <= 6)}
      {const corner = $derived(Math.min(chosenCorner, points.length))}
      {@render number('Top', least('row'), anywhere, (top) => moved(step, { row: top - least('row'), column: 0 }))}
      {@render number('Left', least('column'), anywhere, (to) => moved(step, { row: 0, column: to - least('column') }))}
      {#if !isShort}
        <NumberField
          label="Corner"
          unit="of {points.length}"
          whole
          least={1}
          most={points.length}
          value={corner}
          set={(value) => (chosenCorner = value)}
        />
      {/if}
      {#each points as point, index (index)}
        {#if isShort || index === corner - 1}
          {@render place(`Corner ${index + 1}`, point, (to) => ({ points: points.with(index, to) }))}
        {/if}
      {/each}
    {:else}
      {@render number('Top', step.top, anywhere, (top) => ({ top }))}
      {@render number('Left', step.left, anywhere, (left) => ({ left }))}
      {@render number('Height', step.height, size, (height) => ({ height }))}
    {/if}
    {#if 'width' in step}{@render number('Width', step.width, size, (width) => ({ width }))}{/if}
    <label class="row muted">
      <input type="checkbox" bind:checked={() => step.unmask ?? false, (on) => change({ unmask: on || undefined })} />
      Unmasks what it covers
    </label>
  {/if}
</div>

<style>
  .fields {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    padding: 4px 6px 8px 11px;
  }

  .place {
    gap: 5px;
  }
</style>
