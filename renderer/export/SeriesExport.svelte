<script lang="ts">
  import { basisOf } from '../../electron/model/results/basis.ts';
  import { resultsInUse } from '../../electron/model/results/standing.ts';
  import { counted, formatNumber } from '../common/format.ts';
  import { jointStanding } from '../results/caveats.ts';
  import { jobs } from '../workspace/jobs.svelte.ts';
  import type { OpenWork } from '../workspace/workspace.svelte.ts';
  import { exporting } from './exports.svelte.ts';

  const { recipe, results, series, allowsStale }: OpenWork & { allowsStale: boolean } = $props();

  const frames = $derived.by(() => {
    const [start, end] = [recipe.series.frames?.start ?? 0, recipe.series.frames?.end ?? series.frames];
    return end - start - series.missingFrames.filter((frame) => frame >= start && frame < end).length;
  });
  const forms = {
    'One HDF5 file': {},
    'One compressed HDF5 file': { compress: true },
    'TIFF files': { format: 'tiff' },
    'EDF files': { format: 'edf' },
  } as const;
  let formName = $state<keyof typeof forms>('One HDF5 file');
  const form = $derived(forms[formName]);
  /** HDF5 has two float32 images and a byte of flags. */
  const megabytes = $derived((frames * series.rows * series.columns * ('format' in form ? 4 : 9)) / 1e6);
  const size = $derived(
    megabytes < 1000 ? `${formatNumber(megabytes, 2)} MB` : `${formatNumber(megabytes / 1000, 2)} GB`,
  );

  let warps = $state(true);
  const chosen = $derived(warps ? recipe : { ...recipe, warp: { ...recipe.warp, enabled: false } });
  const isStale = $derived(
    jointStanding(resultsInUse({ recipe, results }, basisOf('correct', chosen)), recipe).kind === 'out-of-date',
  );
</script>

<section aria-label="The corrected series">
  <p class="hint">
    The corrected series: {counted(frames, 'frame')}
    {'format' in form ? 'without' : 'with'} variance and flags, {'compress' in form ? 'at most' : 'about'}
    {size}.
  </p>
  <div class="row">
    <select aria-label="Form of the corrected series" bind:value={formName}>
      {#each Object.keys(forms) as name (name)}<option>{name}</option>{/each}
    </select>
    {#if recipe.warp.enabled}
      <label class="row"><input type="checkbox" bind:checked={warps} /> Warp the frames ({recipe.warp.kernel})</label>
    {/if}
    <button
      disabled={jobs.isRunning('exportCorrected') || (isStale && !allowsStale)}
      onclick={() => exporting.correctedSeries({ recipe: chosen, results }, form)}
    >
      Export the series…
    </button>
  </div>
</section>

<style>
  section {
    display: grid;
    gap: 6px;
    padding-top: 10px;
    border-top: 1px solid var(--line);
  }

  button {
    margin-left: auto;
  }
</style>
