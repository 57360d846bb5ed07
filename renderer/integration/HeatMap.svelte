<script lang="ts">
  import type { Snippet } from 'svelte';
  import { colourAt } from '../../electron/model/display/colour-maps.ts';
  import { colourPlace } from '../../electron/model/display/scales.ts';
  import type { Recipe } from '../../electron/model/recipe.ts';
  import type { Interval } from '../../electron/model/recipe/integration.ts';
  import NumberField from '../common/NumberField.svelte';
  import Swatch from '../common/Swatch.svelte';
  import { formatNumber, formatTick } from '../common/format.ts';
  import { above, below } from '../common/ordered.ts';
  import Plot from '../plot/Plot.svelte';
  import type { Axis } from '../plot/model.ts';
  import { display } from '../viewer/display.svelte.ts';
  import LinesSwitch, { lines } from './LinesSwitch.svelte';
  import { calibrantLines, radialAxis } from './axes.ts';
  import { automaticLimits, emptyColour, paint, valueAt } from './heat-map.ts';

  interface Props {
    title: string;
    /** The one that the patterns were made with. */
    recipe: Recipe;
    range: Interval;
    y: Axis & { range: Interval };
    /** One pattern after another, from the low end of y. */
    intensity: Float32Array;
    onpick?: (y: number) => void;
    children?: Snippet;
  }
  const { title, recipe, range, y, intensity, onpick, children }: Props = $props();

  let chosenLimits = $state.raw<Interval>();
  let pointed = $state<number>();

  const grid = $derived({ values: intensity, columns: recipe.integration.bins });
  const limits = $derived(chosenLimits ?? automaticLimits(grid));
  const source = $derived(paint(grid, limits, display.scale, display.colourMap));
  const markers = $derived(calibrantLines(recipe));
  const gradient = $derived(Array.from({ length: 17 }, (_, i) => colourAt(display.colourMap, i / 16)).join());
  /** Round values between the limits, as far apart on the bar as their labels need. */
  const ticks = $derived.by(() => {
    const placeOf = colourPlace(display.scale, limits);
    const [low, high] = limits;
    const kept: { value: number; place: number }[] = [];
    for (let step = 1; step < 500; step++) {
      const value = Number((low + (high - low) * (step / 500) ** 3).toPrecision(2));
      const place = placeOf(shareOf(limits, value));
      if (place >= (kept.at(-1)?.place ?? 0) + 0.2 && place <= 0.92) kept.push({ value, place });
    }
    return kept;
  });

  const shareOf = ([low, high]: Interval, at = NaN): number => (at - low) / (high - low);
  const shareAcross = (at = NaN): number =>
    recipe.integration.logarithmic ? Math.log(at / range[0]) / Math.log(range[1] / range[0]) : shareOf(range, at);
</script>

<div class="plot">
  <Plot
    {title}
    x={radialAxis(recipe, range)}
    {y}
    series={[]}
    image={{ source }}
    markers={lines.areShown ? markers : []}
    onhover={(across, up) => (pointed = valueAt(grid, shareAcross(across), shareOf(y.range, up)))}
    onpick={(_, up) => onpick?.(up)}
  >
    {#if pointed !== undefined}
      <span class="hint">
        {Number.isNaN(pointed) ? 'Empty bin' : `Intensity ${formatNumber(pointed, 4)} ${display.report?.unit ?? ''}`}
      </span>
    {/if}
    {@render children?.()}
    {#if markers.length > 0}<LinesSwitch />{/if}
  </Plot>
</div>
<div class="colours" role="group" aria-label="Colour bar">
  <NumberField
    bare
    label="Upper limit"
    objection={above(limits[0], 'lower limit')}
    value={limits[1]}
    set={(high) => (chosenLimits = [limits[0], high])}
  />
  <div class="bar" style:background-image="linear-gradient(to top, {gradient})">
    {#each ticks as { value, place } (value)}
      <span class="hint" style:bottom="{100 * place}%">{formatTick(value)}</span>
    {/each}
  </div>
  <NumberField
    bare
    label="Lower limit"
    objection={below(limits[1], 'upper limit')}
    value={limits[0]}
    set={(low) => (chosenLimits = [low, limits[1]])}
  />
  <span class="hint clip">{display.report?.unit}</span>
  <span class="hint"><Swatch colour={emptyColour} />Empty</span>
  <button aria-pressed={!chosenLimits} onclick={() => (chosenLimits = chosenLimits ? undefined : limits)}>Auto</button>
</div>

<style>
  .plot {
    display: flex;
    flex: 1;
    min-width: 0;
  }

  .colours {
    display: flex;
    flex-direction: column;
    gap: 6px;
    width: 92px;
    padding: 10px 10px 8px;
  }

  .bar span {
    position: absolute;
    left: 20px;
    font-size: 11px;
    line-height: 0;
    white-space: nowrap;
  }

  .bar {
    position: relative;
    flex: 1;
    width: 14px;
    border-radius: 2px;
    box-shadow: 0 0 0 1px var(--line);
  }
</style>
