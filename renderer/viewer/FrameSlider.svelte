<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import NumberField from '../common/NumberField.svelte';
  import { workspace } from '../workspace/workspace.svelte.ts';

  const last = $derived((workspace.series?.frames ?? 1) - 1);
  const { frame } = $derived(workspace);
  const show = (index: number): void => workspace.showFrame(index);
</script>

{#if last > 0}
  <div class="row">
    <button
      class="icon quiet"
      aria-label="Previous frame"
      title="Previous frame (Page Up)"
      disabled={frame === 0}
      onclick={() => show(frame - 1)}
    >
      <ChevronLeft />
    </button>
    <input class="grow" type="range" aria-label="Frame" min="0" max={last} bind:value={() => frame, show} />
    <button
      class="icon quiet"
      aria-label="Next frame"
      title="Next frame (Page Down)"
      disabled={frame === last}
      onclick={() => show(frame + 1)}
    >
      <ChevronRight />
    </button>
    <span class="muted">Frame</span>
    <NumberField bare whole label="Frame number" least={0} most={last} value={frame} set={show} />
    <span class="muted">of 0 to {last}</span>
  </div>
{/if}

<style>
  div {
    padding: 5px 12px 5px 8px;
  }
</style>
