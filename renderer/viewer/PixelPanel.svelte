<script lang="ts">
  import PinOff from '@lucide/svelte/icons/pin-off';
  import { Flag, flagStyles, MaskLayer, maskLayerStyles, namesOfBits } from '../../electron/contract/pixel.ts';
  import type { PixelReport } from '../../electron/contract/view.ts';
  import { formatNumber } from '../common/format.ts';
  import { display } from './display.svelte.ts';

  const pixel = $derived((display.pinned ? display.pinnedPixel : display.hoveredPixel).answer?.result);

  const chain = [
    ['raw', 'Raw', 'ADU'],
    ['dark', '− dark', 'ADU'],
    ['flat', '÷ flat', ''],
    ['solidAngle', '÷ solid angle', ''],
    ['polarization', '÷ polarization', ''],
  ] as const;

  function reasons({ flags, maskLayers }: PixelReport): string {
    const layers = namesOfBits(MaskLayer, maskLayers).map((name) => maskLayerStyles[name].label.toLowerCase());
    return namesOfBits(Flag, flags)
      .map((name) => flagStyles[name].label + (name === 'masked' ? ` (${layers.join(', ')})` : ''))
      .join('; ');
  }
</script>

<section aria-label="This pixel">
  <div class="row">
    <h3 class="grow">{pixel ? `Row ${pixel.row}, column ${pixel.column}` : 'This pixel'}</h3>
    {#if display.pinned}
      <button
        class="icon quiet"
        aria-label="Unpin the pixel"
        title="Follow the pointer again"
        onclick={() => (display.pinned = undefined)}
      >
        <PinOff />
      </button>
    {/if}
  </div>
  {#if pixel}
    <dl>
      {#each chain as [key, name, unit] (key)}
        {const value = $derived(pixel[key])}
        {#if value !== undefined}<dt>{name}</dt>
          <dd>{formatNumber(value, 6)} {unit}</dd>{/if}
      {/each}
      <dt>{pixel.flags ? 'No result' : 'Result'}</dt>
      <dd class="result">
        {pixel.flags
          ? reasons(pixel)
          : `${formatNumber(pixel.value, 6)} ± ${formatNumber(Math.sqrt(pixel.variance), 3)}`}
      </dd>
    </dl>
  {:else}
    <p class="hint">Point at the image to follow a pixel through its corrections. Click to keep it here.</p>
  {/if}
</section>

<style>
  section {
    flex: none;
    padding: 2px 14px 10px;
    border-top: 1px solid var(--line);
    background: var(--sunken);
    font-size: 12px;
  }

  .row {
    height: 30px;
  }

  h3,
  .result {
    font-size: 12px;
    font-weight: 600;
  }

  dl {
    row-gap: 2px;
  }
</style>
