<script lang="ts">
  import Maximize from '@lucide/svelte/icons/maximize';
  import ZoomIn from '@lucide/svelte/icons/zoom-in';
  import ZoomOut from '@lucide/svelte/icons/zoom-out';
  import { colourMaps, layers, scales, type Scale } from '../../electron/contract/view.ts';
  import { formatNumber } from '../common/format.ts';
  import { camera } from './camera.svelte.ts';
  import { display } from './display.svelte.ts';

  const scaleNames: Record<Scale, string> = { linear: 'Linear', sqrt: 'Square root', log: 'Logarithmic' };
  const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
</script>

<div class="toolbar row">
  <div class="row tight" role="group" aria-label="Layer">
    {#each layers as layer (layer)}
      <button class="quiet" aria-pressed={display.layer === layer} onclick={() => (display.layer = layer)}>
        {capitalised(layer)}
      </button>
    {/each}
  </div>
  <span class="grow"></span>
  <select aria-label="Scale" title="Scale" disabled={display.layer === 'flags'} bind:value={display.scale}>
    {#each scales as scale (scale)}<option value={scale}>{scaleNames[scale]}</option>{/each}
  </select>
  <select
    aria-label="Colour map"
    title="Colour map"
    disabled={display.layer === 'flags'}
    bind:value={display.colourMap}
  >
    {#each colourMaps as name (name)}<option value={name}>{capitalised(name)}</option>{/each}
  </select>
  <div class="row tight">
    <button class="icon quiet" aria-label="Zoom out" title="Zoom out (−)" onclick={() => camera.zoomBy(1 / 1.5)}>
      <ZoomOut />
    </button>
    <output class="muted" aria-label="Zoom">{formatNumber(Math.round(camera.zoom * 100))}%</output>
    <button class="icon quiet" aria-label="Zoom in" title="Zoom in (+)" onclick={() => camera.zoomBy(1.5)}>
      <ZoomIn />
    </button>
    <button class="icon quiet" aria-label="Fit the image" title="Fit the image (0)" onclick={() => camera.fit()}>
      <Maximize />
    </button>
  </div>
</div>

<style>
  .toolbar {
    flex-wrap: wrap;
    padding: 5px 8px;
  }

  .tight {
    gap: 2px;
  }

  output {
    width: 44px;
    text-align: center;
  }
</style>
