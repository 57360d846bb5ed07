<script lang="ts">
  import FlipX from '@lucide/svelte/icons/move-horizontal';
  import FlipY from '@lucide/svelte/icons/move-vertical';
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import { colourMaps } from '../../electron/model/display/colour-maps.ts';
  import { scales, type Scale } from '../../electron/model/display/scales.ts';
  import { capitalised } from '../../electron/model/text/words.ts';
  import IconButton from '../common/IconButton.svelte';
  import Popover from '../common/Popover.svelte';
  import { camera } from './camera.svelte.ts';
  import { display } from './display.svelte.ts';
  import { playback } from './playback.svelte.ts';

  const scaleNames: Record<Scale, string> = { linear: 'Linear', sqrt: 'Square root', log: 'Logarithmic' };
</script>

<Popover label="Display" quiet>
  <div class="options">
    <label>
      Scale
      <select bind:value={display.colours.scale}>
        {#each scales as scale (scale)}<option value={scale}>{scaleNames[scale]}</option>{/each}
      </select>
    </label>
    <label>
      Colour map
      <select bind:value={display.colours.colourMap}>
        {#each colourMaps as name (name)}<option value={name}>{capitalised(name)}</option>{/each}
      </select>
    </label>
    <label>
      Zoomed out, show
      <select bind:value={display.reduction}>
        <option value="largest">The largest value</option>
        <option value="mean">The mean</option>
      </select>
    </label>
    <label>
      Play at
      <select bind:value={playback.framesPerSecond}>
        {#each [2, 5, 10, 25] as rate (rate)}<option value={rate}>{rate} frames/s</option>{/each}
      </select>
    </label>
    <span class="muted">Turn the view</span>
    <div class="row tight">
      <IconButton label="Rotate the view" icon={RotateCw} onclick={() => camera.turn('clockwise')} />
      <IconButton label="Flip the view left to right" icon={FlipX} onclick={() => camera.turn('leftRight')} />
      <IconButton label="Flip the view upside down" icon={FlipY} onclick={() => camera.turn('upDown')} />
    </div>
    <p class="hint">None of this changes any data or export.</p>
  </div>
</Popover>

<style>
  .options {
    display: grid;
    grid-template-columns: auto auto;
    align-items: center;
    gap: 6px 14px;
    padding: 8px;
  }

  label {
    display: contents;
    color: var(--muted);
  }

  select {
    color: var(--text);
  }

  p {
    grid-column: 1 / -1;
  }
</style>
