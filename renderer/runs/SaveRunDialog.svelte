<script lang="ts">
  import type { LabelDraft } from '../../electron/contract/calls/kept-work.ts';
  import { api } from '../bridge/api.ts';
  import Dialog from '../common/Dialog.svelte';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import LabelFields from './LabelFields.svelte';
  import { labelOf, usualName } from './label-draft.ts';
  import { openDetector } from './open-detector.ts';
  import { runs } from './runs.svelte.ts';

  const { origin } = runs;
  const { series, piece = '' } = workspace;
  const detector = openDetector() ?? null;

  let usual = $state({ name: series ? usualName(series) : '', operator: '', serial: detector?.serialNumber ?? '' });
  const remembered = api.labelDefaults(detector).then(
    ({ operator, serialNumber }) => (usual = { ...usual, operator, serial: serialNumber ?? '' }),
    // A store that cannot be read says so when the run is saved.
    () => undefined,
  );
  const label: LabelDraft = $derived({ tags: '', notes: '', ...usual, ...workspace.drafts[piece] });
  let isBranch = $state(origin !== undefined);
  let approves = $state(false);

  function set(change: Partial<LabelDraft>): void {
    workspace.drafts = { ...workspace.drafts, [piece]: { ...workspace.drafts[piece], ...change } };
  }

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    await remembered;
    if (runs.isNaming) await runs.save(labelOf(label), isBranch && origin ? origin.uuid : null, approves);
  }
</script>

<Dialog title="Save run" onclose={() => (runs.isNaming = false)}>
  <form {onsubmit}>
    <LabelFields {label} {set} />
    {#if origin}
      <label class="row">
        <input type="checkbox" bind:checked={isBranch} /><span class="clip">A branch of “{origin.name}”</span>
      </label>
    {/if}
    <label class="row">
      <input type="checkbox" bind:checked={approves} /> Approve it, as the start for this detector's next frames
    </label>
    <div class="row">
      <p class="hint grow">Its results never change. It keeps its maps, and refers to the frames where they are.</p>
      <button class="primary" disabled={label.name.trim() === ''}>Save</button>
    </div>
  </form>
</Dialog>

<style>
  label {
    margin-left: 100px;
  }

  div {
    margin-top: 6px;
  }
</style>
