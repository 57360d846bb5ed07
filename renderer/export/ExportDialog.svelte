<script lang="ts">
  import type { ExportSource } from '../../electron/contract/calls/exports.ts';
  import { toFailure } from '../../electron/model/errors.ts';
  import { exportFormats, receiverNames } from '../../electron/model/exports.ts';
  import { mapJobs, products, type JobName } from '../../electron/model/jobs.ts';
  import type { Notice, NoticeCode } from '../../electron/model/notice.ts';
  import { standingOf } from '../../electron/model/results/standing.ts';
  import { api } from '../bridge/api.ts';
  import Dialog from '../common/Dialog.svelte';
  import NoticeList from '../common/NoticeList.svelte';
  import { calibrator } from '../geometry/calibration.svelte.ts';
  import { derive } from '../maps/maps.svelte.ts';
  import { resultsOnShow } from '../results/caveats.ts';
  import { jobs } from '../workspace/jobs.svelte.ts';
  import { workspace, type OpenWork } from '../workspace/workspace.svelte.ts';
  import ExportOptions from './ExportOptions.svelte';
  import Losses from './Losses.svelte';
  import SeriesExport from './SeriesExport.svelte';
  import WrittenFiles from './WrittenFiles.svelte';
  import { exporting } from './exports.svelte.ts';

  const { source, title, work }: { source: ExportSource; title: string; work?: OpenWork } = $props();

  const { settings } = $derived(exporting);
  const receiver = $derived(receiverNames[settings.format]);
  const preview = $derived(api.previewExport({ source, settings, allowed: [] }));

  let allowed = $state.raw<NoticeCode[]>([]);
  const conflictsIn = (notices: Notice[]): NoticeCode[] => [
    ...new Set(notices.filter(({ severity }) => severity === 'conflict').map(({ code }) => code)),
  ];
  const stale = $derived(
    work ? resultsOnShow(work).filter((result) => standingOf(result, work.recipe).kind === 'out-of-date') : [],
  );
  const isRemaking = $derived(jobs.isRunning('calibrate') || jobs.isRunning('deriveMaps'));

  async function remake(job: JobName): Promise<void> {
    const mapJob = Object.values(mapJobs).find((each) => each === job);
    await (mapJob ? derive(mapJob) : calibrator.run());
    if (!calibrator.refusal) return;
    // Its reasons and the ways out are in that step.
    exporting.close();
    workspace.step = 'Geometry';
  }
</script>

{#snippet action(isReady: boolean)}
  <button
    class="primary"
    disabled={!isReady || jobs.isRunning('exportCalibration')}
    onclick={() => exporting.calibration({ source, settings, allowed })}
  >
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
          onchange={() => exporting.choose(format)}
        />
        {receiverNames[format]}
      </label>
    {/each}
  </div>
  <div class="details">
    <ExportOptions />
    {#await preview}
      <p class="hint" role="status">Checking what {receiver} can hold…</p>
    {:then { files, lost, notices }}
      {const conflicts = $derived(conflictsIn(notices))}
      <section aria-label="What is written">
        <h3>What is written</h3>
        <WrittenFiles format={settings.format} {files} />
      </section>
      {#if lost.length > 0}
        <Losses title="What is lost, since {receiver} cannot hold it" {lost} />
      {:else if !notices.some(({ code }) => ['out-of-date', 'doubtful', 'export-incomplete'].includes(code))}
        <p>Nothing is lost: {receiver} holds the whole calibration.</p>
      {/if}
      <NoticeList {notices} />
      {#if conflicts.length > 0}
        <div class="row">
          {#each stale as { job } (job)}
            <button disabled={isRemaking} onclick={() => remake(job)}>
              {job === 'calibrate' ? 'Fit again' : `Make ${products[job].name} again`}
            </button>
          {/each}
          <label class="row">
            <input
              type="checkbox"
              bind:checked={
                () => conflicts.every((code) => allowed.includes(code)), (isOn) => (allowed = isOn ? conflicts : [])
              }
            />
            Export anyway, and say so in the files
          </label>
        </div>
      {/if}
    {:catch error}
      <NoticeList failure={toFailure(error)} />
    {/await}
  </div>
  {#await preview}{@render action(false)}{:then { notices }}{@render action(
      conflictsIn(notices).every((code) => allowed.includes(code)),
    )}{:catch}{@render action(false)}{/await}
  {#if work}<SeriesExport {...work} allowsStale={allowed.includes('out-of-date')} />{/if}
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
    height: min(360px, 100vh - 368px);
    padding: 2px;
    overflow-y: auto;
  }

  h3 {
    margin-bottom: 4px;
    font-size: 13px;
  }

  button {
    align-self: end;
  }
</style>
