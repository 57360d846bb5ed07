<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import { api } from '../bridge/api.ts';
  import Dialog from '../common/Dialog.svelte';
  import { counted } from '../common/format.ts';
  import { notices } from '../workspace/notices.svelte.ts';
  import { runs } from './runs.svelte.ts';

  const { disabled }: { disabled: boolean } = $props();
  /** The runs that the user is being asked about. */
  let doomed = $state.raw<number[]>();

  const ask = (): Promise<void> =>
    notices.attempt('Looking into the bin', async () => {
      doomed = (await api.searchRuns({ inBin: true })).runs.map(({ id }) => id);
    });

  function confirm(): void {
    void runs.emptyBin(doomed ?? []);
    doomed = undefined;
  }
</script>

<button {disabled} onclick={ask}><Trash /> Empty the bin…</button>

{#if doomed}
  <Dialog title="Empty the bin" onclose={() => (doomed = undefined)}>
    <p>This removes {counted(doomed.length, 'run')} with their maps, and cannot be undone. Their input files stay.</p>
    <div class="row">
      <span class="grow"></span>
      <button onclick={() => (doomed = undefined)}>Cancel</button>
      <button class="primary" onclick={confirm}>Remove for good</button>
    </div>
  </Dialog>
{/if}
