<script lang="ts" module>
  import { SvelteMap } from 'svelte/reactivity';
  import type { LabelDraft } from '../../electron/contract/calls/kept-work.ts';

  /** What was typed and not yet recorded, so that Escape does not cost it. */
  const drafts = new SvelteMap<string, Partial<LabelDraft & { by: string; reason: string }>>();
</script>

<script lang="ts">
  import { toFailure, type Failure } from '../../electron/model/errors.ts';
  import type { AmendmentRequest, LabelChange } from '../../electron/model/run-amendments.ts';
  import type { RunSummary } from '../../electron/model/runs.ts';
  import { api } from '../bridge/api.ts';
  import Dialog from '../common/Dialog.svelte';
  import NoticeList from '../common/NoticeList.svelte';
  import LabelFields from './LabelFields.svelte';
  import { draftOf, labelOf } from './label-draft.ts';
  import { runs } from './runs.svelte.ts';

  const { run, kind }: { run: RunSummary; kind: AmendmentRequest['kind'] } = $props();

  const wordings = {
    approved: { verb: 'Approve', effect: 'The next frames of this detector are offered its last approved run.' },
    withdrawn: { verb: 'Withdraw', effect: 'It is no longer offered or current, and warns whoever uses it.' },
    relabelled: { verb: 'Relabel', effect: 'Its results stay sealed, and the record keeps this change.' },
  };
  const { verb, effect } = $derived(wordings[kind]);
  const key = $derived(`${run.uuid} ${kind}`);

  let operator = $state('');
  void api.labelDefaults(null).then((defaults) => (operator = defaults.operator));
  const typed = $derived({ ...draftOf(run), by: operator, reason: '', ...drafts.get(key) });
  let failure = $state.raw<Failure>();

  const set = (change: Partial<typeof typed>): unknown => drafts.set(key, { ...drafts.get(key), ...change });

  function changes(): LabelChange {
    const { tags, serialNumber = null, ...label } = labelOf(typed);
    // A tag from the command line may hold a comma.
    return { ...label, serialNumber, tags: typed.tags === draftOf(run).tags ? undefined : tags };
  }

  async function onsubmit(event: SubmitEvent): Promise<void> {
    const [{ by, reason }, recorded] = [typed, key];
    event.preventDefault();
    await runs.amend(run.id, { kind, by, reason, label: kind === 'relabelled' ? changes() : {} }).then(
      () => drafts.delete(recorded),
      (error: unknown) => (failure = toFailure(error)),
    );
  }
</script>

<Dialog title="{verb} run {run.id}" onclose={() => (runs.amending = undefined)}>
  <form {onsubmit}>
    {#if kind === 'relabelled'}<LabelFields label={typed} {set} />{:else}<p class="clip">{run.name}</p>{/if}
    <label class="labelled">
      Your name <input type="text" maxlength="200" bind:value={() => typed.by, (by) => set({ by })} />
    </label>
    <label class="labelled">
      Reason <input type="text" maxlength="2000" bind:value={() => typed.reason, (reason) => set({ reason })} />
    </label>
    <NoticeList {failure} />
    <div class="row">
      <p class="hint grow">{effect}</p>
      <button class="primary" disabled={typed.name.trim() === '' || typed.by.trim() === ''}>{verb}</button>
    </div>
  </form>
</Dialog>
