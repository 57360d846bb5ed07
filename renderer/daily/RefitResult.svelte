<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { receiverNames } from '../../electron/model/exports.ts';
  import { noticesOf } from '../../electron/model/notice.ts';
  import { evidenceOf } from '../../electron/model/results/standing.ts';
  import { withdrawalNotice, type RunSummary } from '../../electron/model/runs.ts';
  import { api } from '../bridge/api.ts';
  import NoticeList from '../common/NoticeList.svelte';
  import { jointStanding, resultsOnShow } from '../results/caveats.ts';
  import { openDetector } from '../runs/open-detector.ts';
  import { watch } from '../runs/watch.svelte.ts';
  import { workspace, type OpenWork } from '../workspace/workspace.svelte.ts';
  import { exporting } from '../export/exports.svelte.ts';
  import ChangesSince from './ChangesSince.svelte';
  import { daily } from './daily.svelte.ts';

  const { work, from }: { work: OpenWork; from: RunSummary } = $props();

  const isFitted = $derived(evidenceOf(work).residuals !== undefined);
  const standing = $derived(jointStanding(resultsOnShow(work), work.recipe));
  const last = watch(api.lastExports, () => (void exporting.result, openDetector()));
  let skipped = $state.raw<string[]>([]);
  let approves = $state(false);

  const due = $derived(
    last.result?.filter(({ directory }) => !skipped.includes(directory) && !daily.exported[directory]),
  );
  const written = $derived(Object.values(daily.exported).flatMap((result) => result ?? []));
  const hasExports = $derived(Boolean(last.result?.length));
  const action = $derived.by(() => {
    if (!workspace.isSaved) return hasExports ? (due?.length ? 'Save and export' : 'Save') : 'Save and export…';
    return due?.length ? 'Repeat the export' : undefined;
  });

  function include(directory: string, isOn: boolean): void {
    skipped = isOn ? skipped.filter((other) => other !== directory) : [...skipped, directory];
  }
</script>

{#if !isFitted}
  <p class="hint" role="status">
    {daily.isBusy
      ? `Fitting from “${from.name}”…`
      : `These frames have no current fit. Calibrate below to compare them with “${from.name}”.`}
  </p>
{:else}
  <ChangesSince {work} {from} />
  <NoticeList notices={noticesOf(withdrawalNotice(from))} />
  {#if standing.kind !== 'current'}
    <NoticeList failure={{ message: `${standing.marks[0]?.text} Settle that first, or use Save run and Export.` }} />
  {:else if last.result}
    {#each last.result as { directory, settings } (directory)}
      <label class="row export" title={directory}>
        {#if daily.exported[directory]}
          <span class="written" role="img" aria-label="Written"><Check size={14} /></span>
        {:else}
          <input type="checkbox" bind:checked={() => !skipped.includes(directory), (on) => include(directory, on)} />
        {/if}
        <span class="grow">For {receiverNames[settings.format]}, into {directory}</span>
      </label>
    {/each}
    <NoticeList
      notices={noticesOf(...written.map(({ notices }) => notices.filter(({ severity }) => severity !== 'note')))}
    />
    {#if action}
      <div class="row">
        <button
          class="primary"
          disabled={daily.isBusy}
          onclick={() => daily.saveAndExport(from, hasExports ? due : undefined, approves)}
        >
          {action}
        </button>
        {#if !workspace.isSaved}
          <label class="row"><input type="checkbox" bind:checked={approves} /> Approve it too</label>
        {/if}
      </div>
    {:else}
      <p role="status">Saved as “{workspace.run?.name}”{written.length > 0 ? ', and exported' : ''}.</p>
    {/if}
  {/if}
{/if}

<style>
  .export {
    font-size: 12px;
  }

  .export,
  p {
    overflow-wrap: anywhere;
  }

  .written {
    display: flex;
    color: var(--good);
  }
</style>
