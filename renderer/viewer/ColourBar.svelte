<script lang="ts">
  import { flagStyles } from '../../electron/contract/pixel.ts';
  import type { Scale } from '../../electron/contract/view.ts';
  import { formatNumber } from '../common/format.ts';
  import NumberField from '../common/NumberField.svelte';
  import Swatch from '../common/Swatch.svelte';
  import { display } from './display.svelte.ts';

  /** From a height on the bar to a share of the range: the inverse of rampColour in native/cpu/view.cpp. */
  const shareAt: Record<Scale, (height: number) => number> = {
    linear: (height) => height,
    sqrt: (height) => height ** 2,
    log: (height) => (100 ** height - 1) / 99,
  };
  const tickHeights = [0.2, 0.4, 0.6, 0.8];

  const picture = $derived(display.picture.answer?.result);
  const chosen = $derived(display.limits[display.layer]);
  const [low, high] = $derived(chosen ?? picture?.limits.map((limit) => Number(limit.toPrecision(4))) ?? []);
</script>

<div class="column" role="group" aria-label="Colour bar">
  {#if display.layer === 'flags'}
    <ul class="hint">
      {#each Object.values(flagStyles) as { label, colour } (label)}<li><Swatch {colour} />{label}</li>{/each}
    </ul>
  {:else if picture && picture.ramp.length > 0 && low !== undefined && high !== undefined}
    <NumberField bare label="Upper limit" value={high} set={(value) => display.setLimits([low, value])} />
    <div class="bar" style:background-image="linear-gradient(to top, {picture.ramp.join()})">
      {#each tickHeights as height (height)}
        <span class="hint" style:bottom="{100 * height}%">
          {formatNumber(low + (high - low) * shareAt[display.scale](height), 3)}
        </span>
      {/each}
    </div>
    <NumberField bare label="Lower limit" value={low} set={(value) => display.setLimits([value, high])} />
    <button
      aria-pressed={!chosen}
      title="Follow the image's valid pixels"
      onclick={() => display.setLimits(chosen ? undefined : [low, high])}
    >
      Auto
    </button>
  {/if}
</div>

<style>
  .column {
    display: flex;
    flex-direction: column;
    gap: 8px;
    width: 92px;
    padding: 12px 10px;
  }

  .bar {
    position: relative;
    flex: 1;
    width: 14px;
    border-radius: 2px;
    box-shadow: 0 0 0 1px var(--line);
  }

  .bar span {
    position: absolute;
    left: 19px;
    font-size: 11px;
    white-space: nowrap;
    translate: 0 50%;
  }

  li {
    display: flex;
    align-items: baseline;
    margin-bottom: 8px;
    font-size: 11px;
  }
</style>
