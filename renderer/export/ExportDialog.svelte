<script lang="ts">
  import type { ExportSource } from '../../electron/contract/calls/exports.ts';
  import { toFailure } from '../../electron/contract/errors.ts';
  import { exportFormats, receiverNames, type ExportFormat } from '../../electron/contract/exports.ts';
  import { api } from '../bridge/api.ts';
  import Dialog from '../common/Dialog.svelte';
  import Warnings from '../common/Warnings.svelte';
  import MaskErrors from '../mask/MaskErrors.svelte';
  import type { Work } from '../workspace/workspace.svelte.ts';
  import ExportOptions from './ExportOptions.svelte';
  import { exporting } from './exports.svelte.ts';
  import Losses from './Losses.svelte';
  import SeriesExport from './SeriesExport.svelte';

  const { source, title, work }: { source: ExportSource; title: string; work?: Work } = $props();

  const descriptions: Record<ExportFormat, string> = {
    pyfai: 'A PONI file with the mask (1 is bad), the dark, the flat and the recipe.',
    dioptas: 'A PONI file and a mask, for the flipped image that Dioptas works on.',
    nxmx: 'One NXmx file with the modules, the mask, the flat and where they came from.',
    dials: 'A reference geometry, and the mask both as PHIL and ready for mask=.',
    xds: 'The geometry and the untrusted rectangles, as lines for XDS.INP.',
    crystfel: 'A geometry file that names its HDF5 mask.',
    fit2d: 'The values to type into FIT2D, and its mask file.',
    jungfrau: 'The JUNGFRAU pedestals and the mask, in one HDF5 file.',
  };

  const { settings } = $derived(exporting);
  const receiver = $derived(receiverNames[settings.format]);
  const preview = $derived(api.previewExport({ source, settings }));
  const choose = (format: ExportFormat): void => void (exporting.settings = { ...settings, format });
</script>

{#snippet action(isReady: boolean)}
  <button class="primary" disabled={!isReady} onclick={() => exporting.calibration({ source, settings })}>
    Export for {receiver}…
  </button>
{/snippet}

<Dialog {title} width={580} onclose={() => exporting.close()}>
  <div class="formats" role="radiogroup" aria-label="Receiving program">
    {#each exportFormats as format (format)}
      <label class="row">
        <input
          type="radio"
          name="export-format"
          value={format}
          checked={format === settings.format}
          onchange={() => choose(format)}
        />
        {receiverNames[format]}
      </label>
    {/each}
  </div>
  <div class="details">
    <p>{descriptions[settings.format]}</p>
    <ExportOptions />
    {#if work}<MaskErrors recipe={work.recipe} />{/if}
    {#await preview}
      <p class="hint" role="status">Checking what {receiver} can hold…</p>
    {:then { files, lost, warnings }}
      <p class="hint">
        Writes {Object.values(files)
          .map((path) => path.split('/').at(-1))
          .join(', ')}.
      </p>
      {#if lost.length > 0}
        <Losses title="{receiver} cannot hold" {lost} />
      {:else}
        <p>{receiver} holds the whole calibration.</p>
      {/if}
      <Warnings {warnings} />
    {:catch error}
      <Warnings warnings={[toFailure(error).message]} />
    {/await}
  </div>
  {#await preview}{@render action(false)}{:then}{@render action(true)}{:catch}{@render action(false)}{/await}
  {#if work}<SeriesExport {...work} />{/if}
</Dialog>

<style>
  .formats {
    display: grid;
    grid-template-columns: repeat(4, 1fr);
    gap: 6px;
  }

  .formats label {
    height: 32px;
    padding: 0 6px;
    border: 1px solid var(--outline);
    border-radius: var(--radius);
    cursor: pointer;
  }

  .formats input {
    margin: 0;
  }

  .formats label:has(:checked) {
    border-color: var(--accent);
    background: var(--accent-wash);
  }

  /* One height for every format, so that nothing moves under the pointer. */
  .details {
    display: flex;
    flex-direction: column;
    gap: 8px;
    height: min(310px, 100vh - 320px);
    padding: 2px;
    overflow-y: auto;
  }

  button {
    align-self: end;
  }
</style>
