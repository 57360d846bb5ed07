<script lang="ts">
  import type { Limits } from '../../electron/contract/view.ts';
  import { colourAt } from '../../electron/model/display/colour-maps.ts';
  import { colourPlace } from '../../electron/model/display/scales.ts';
  import { flagStyles } from '../../electron/model/mask/pixel.ts';
  import NumberField from '../common/NumberField.svelte';
  import Swatch from '../common/Swatch.svelte';
  import { above, below } from '../common/ordered.ts';
  import Histogram from '../plot/Histogram.svelte';
  import { display } from './display.svelte.ts';

  const picture = $derived(display.picture.answer?.result);
  const [low = 0, high = 1] = $derived(display.chosenLimits ?? picture?.limits ?? []);

  /** Automatic limits are shown with the digits that their distance warrants. */
  function shown(limit: number): number {
    if (display.chosenLimits) return limit;
    const step = 10 ** (Math.floor(Math.log10(high - low)) - 3);
    return Number((Math.round(limit / step) * step).toPrecision(6));
  }
  const setLow = (value: number): void => display.setLimits([value, shown(high)]);
  const setHigh = (value: number): void => display.setLimits([shown(low), value]);

  /** The colour of each edge of the histogram. */
  const strip = $derived.by(() => {
    const limits: Limits = [low, high];
    const { scale, colourMap } = display.colours;
    const placeOf = colourPlace(scale, limits);
    const colours = Array.from(picture?.histogram.edges ?? [], (value) =>
      colourAt(colourMap, placeOf(Math.max(0, Math.min(1, (value - low) / (high - low) || 0)))),
    );
    return `linear-gradient(to top, ${colours.join()})`;
  });
</script>

<div class="column" role="group" aria-label="Colour bar">
  {#if display.showsFlags}
    <ul class="hint">
      {#each Object.values(flagStyles) as { label, colour } (label)}<li><Swatch {colour} />{label}</li>{/each}
    </ul>
  {:else if picture}
    <NumberField
      bare
      label="Upper limit"
      unit={display.unit}
      objection={above(shown(low), 'lower limit')}
      value={shown(high)}
      set={setHigh}
    />
    <Histogram
      vertical
      label="Histogram of the valid pixels"
      {...picture.histogram}
      {strip}
      handles={[
        { label: 'Darkest value', value: low, set: setLow },
        { label: 'Brightest value', value: high, set: setHigh },
      ]}
    />
    <NumberField
      bare
      label="Lower limit"
      unit={display.unit}
      objection={below(shown(high), 'upper limit')}
      value={shown(low)}
      set={setLow}
    />
    <div class="row">
      <button
        class="off-capture"
        aria-pressed={!display.chosenLimits}
        title="Follow the image's valid pixels"
        onclick={() => display.setLimits(display.chosenLimits ? undefined : [shown(low), shown(high)])}
      >
        Auto
      </button>
      <span class="hint clip" title={display.unit}>{display.unit}</span>
    </div>
  {/if}
</div>

<style>
  .column {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 10px;
    width: 104px;
    padding: 12px 8px 10px;
    font-size: 12px;
  }

  .column :global(:is(input, button)) {
    height: 24px;
  }

  .column :global(.bare input) {
    width: 88px;
    border-color: var(--line);
  }

  button {
    padding: 0 7px;
  }

  li {
    display: flex;
    align-items: baseline;
    margin-bottom: 8px;
    font-size: 11px;
  }
</style>
