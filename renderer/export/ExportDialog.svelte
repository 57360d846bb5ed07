<script lang="ts">
  import Dialog from '../common/Dialog.svelte';
  import { counted, formatNumber } from '../common/format.ts';
  import MaskErrors from '../mask/MaskErrors.svelte';
  import type { Work } from '../workspace/workspace.svelte.ts';
  import { jobs } from '../workspace/jobs.svelte.ts';
  import { exporting } from './exports.svelte.ts';

  const { recipe, series }: Work = $props();

  const frames = $derived.by(() => {
    const [start, end] = [recipe.series.frames?.start ?? 0, recipe.series.frames?.end ?? series.frames];
    return end - start - series.missingFrames.filter((frame) => frame >= start && frame < end).length;
  });
  /** Two float32 images and a byte of flags. */
  const megabytes = $derived((frames * series.rows * series.columns * 9) / 1e6);
  const size = $derived(
    megabytes < 1000 ? `${formatNumber(megabytes, 2)} MB` : `${formatNumber(megabytes / 1000, 2)} GB`,
  );
</script>

<Dialog title="Export" onclose={() => (exporting.isChoosing = false)}>
  <div class="row">
    <div class="grow">
      <h3>For pyFAI</h3>
      <p class="hint">
        {recipe.geometry ? 'A PONI file, the mask' : 'There is no geometry yet, so only the mask'}
        as a TIFF (1 is bad) and the recipe, into a folder.
      </p>
      <MaskErrors {recipe} />
    </div>
    <button class="primary" onclick={() => exporting.forPyfai(recipe)}>Export for pyFAI…</button>
  </div>
  <div class="row">
    <div class="grow">
      <h3>Corrected series</h3>
      <p class="hint">{counted(frames, 'frame')} with variance and flags, as one HDF5 file of about {size}.</p>
    </div>
    <button disabled={jobs.isRunning('exportCorrected')} onclick={() => exporting.correctedSeries(recipe)}>
      Export the series…
    </button>
  </div>
</Dialog>

<style>
  div.row {
    gap: 16px;
    padding: 12px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  h3 {
    font-size: 13px;
  }

  button {
    width: 150px;
  }
</style>
