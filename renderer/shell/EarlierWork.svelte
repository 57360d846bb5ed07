<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { KeptSummary } from '../../electron/contract/calls/kept-work.ts';
  import { toFailure } from '../../electron/model/errors.ts';
  import { capitalised, listed } from '../../electron/model/text/words.ts';
  import { api } from '../bridge/api.ts';
  import Dialog from '../common/Dialog.svelte';
  import IconButton from '../common/IconButton.svelte';
  import NoticeList from '../common/NoticeList.svelte';
  import { when } from '../common/format.ts';
  import { notices } from '../workspace/notices.svelte.ts';
  import { reopenKept } from '../workspace/resume.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';

  const { onclose }: { onclose: () => void } = $props();

  let listing = $state.raw(api.listKeptWork(null));
  /** The work that the user is being asked about. */
  let doomed = $state<string>();

  function stateOf({ isElsewhere, isUnsaved, run }: KeptSummary): string {
    return isElsewhere ? 'In another window' : run ? `Saved as “${run.name}”` : isUnsaved ? 'Not saved' : 'Not edited';
  }

  async function discard(id: string): Promise<void> {
    await notices.attempt('Discarding the work', () => api.discardWork(id));
    listing = api.listKeptWork(null);
  }
</script>

<Dialog title="Earlier work" width={640} {onclose}>
  <p class="hint">Work that is not saved as a run stays here, with its steps of undo, until you discard it.</p>
  {#await listing then all}
    <ul aria-label="Earlier work">
      {#each all.filter(({ id }) => id !== workspace.piece) as kept (kept.id)}
        {const { id, name, firstFile, editedAt, contents, isUnsaved, isElsewhere } = $derived(kept)}
        <li class="row">
          {#if doomed === id}
            <p class="grow" role="alert">Discard the unsaved work on {name}? This cannot be undone.</p>
            <button onclick={() => (doomed = undefined)} {@attach (button) => button.focus()}>Keep it</button>
            <button onclick={() => discard(id)}>Discard it</button>
          {:else}
            <button class="quiet work" title={firstFile} onclick={() => (onclose(), reopenKept(id))}>
              <span class="row">
                <strong class="grow clip">{name}</strong><span class="clip">{stateOf(kept)}</span>
              </span>
              <span class="hint clip">
                {when(editedAt)} · {capitalised(listed(contents) || 'frames')} · {firstFile}
              </span>
            </button>
            <IconButton
              label="Discard the work on {name}"
              icon={Trash}
              disabled={isElsewhere}
              onclick={() => (isUnsaved ? (doomed = id) : discard(id))}
            />
          {/if}
        </li>
      {:else}
        <li class="row">There is none yet.</li>
      {/each}
    </ul>
  {:catch error}
    <NoticeList failure={toFailure(error)} />
  {/await}
</Dialog>

<style>
  ul {
    overflow-y: auto;
  }

  li {
    min-height: 52px;
    padding: 3px;
    border-top: 1px solid var(--line);
  }

  .work {
    flex: 1;
    flex-direction: column;
    align-items: stretch;
    gap: 0;
    min-width: 0;
    height: 44px;
    padding: 0 6px;
    text-align: left;
  }

  strong {
    font-weight: 600;
  }
</style>
