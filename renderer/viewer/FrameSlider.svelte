<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import type { Snippet } from 'svelte';
  import IconButton from '../common/IconButton.svelte';
  import NumberField from '../common/NumberField.svelte';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { display } from './display.svelte.ts';
  import { playback } from './playback.svelte.ts';
  import Projections from './Projections.svelte';

  /** `children` lie over the slider's track. */
  const { children }: { children: Snippet } = $props();

  const last = $derived((workspace.series?.frames ?? 1) - 1);
  const { frame } = $derived(workspace);
  const show = (index: number): void => workspace.showFrame(index);

  // No frame is skipped: the next one waits for the picture of the last.
  let lastAdvance = 0;
  $effect(() => {
    if (!playback.isPlaying || last === 0 || display.picture.busy) return;
    const wait = lastAdvance + 1000 / playback.framesPerSecond - performance.now();
    const timer = setTimeout(() => {
      lastAdvance = performance.now();
      playback.advance();
    }, wait);
    return () => clearTimeout(timer);
  });
</script>

{#if last > 0}
  <div class="frames row">
    <div class="row tight">
      <IconButton
        label="Previous frame"
        keys="Page Up"
        icon={ChevronLeft}
        disabled={frame === 0}
        onclick={() => show(frame - 1)}
      />
      <IconButton
        label={playback.isPlaying ? 'Pause' : 'Play'}
        keys="Ctrl+Space"
        icon={playback.isPlaying ? Pause : Play}
        onclick={() => playback.toggle()}
      />
      <IconButton
        label="Next frame"
        keys="Page Down"
        icon={ChevronRight}
        disabled={frame === last}
        onclick={() => show(frame + 1)}
      />
    </div>
    <div class="grow track">
      <div class="strip">{@render children()}</div>
      <input type="range" aria-label="Frame" min="0" max={last} bind:value={() => frame, show} />
    </div>
    <span class="muted">Frame</span>
    <NumberField bare whole label="Frame number" least={0} most={last} value={frame} set={show} />
    <span class="muted">(0 to {last})</span>
    <Projections />
  </div>
{/if}

<style>
  .frames {
    flex: none;
    padding: 4px 8px;
  }

  .track {
    position: relative;
    height: 30px;
  }

  /* The thumb's centre stops half its width from each end. */
  .strip {
    position: absolute;
    inset: 0 4px 2px;
  }

  input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    background: linear-gradient(var(--outline) 0 0) center / calc(100% - 8px) 2px no-repeat;
    appearance: none;
    cursor: pointer;
  }

  .track:has(.strip :global(*)) input {
    background: none;
  }

  input::-webkit-slider-thumb {
    width: 8px;
    height: 28px;
    border: 1px solid var(--surface);
    border-radius: 4px;
    background: var(--accent);
    appearance: none;
  }
</style>
