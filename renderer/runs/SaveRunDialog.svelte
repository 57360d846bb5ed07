<script lang="ts">
  import { longestNotes } from '../../electron/model/runs.ts';
  import { isSame } from '../../electron/model/same.ts';
  import { api } from '../bridge/api.ts';
  import Dialog from '../common/Dialog.svelte';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { runs } from './runs.svelte.ts';

  const { draft, origin } = runs;
  const { series, recipe } = workspace.work ?? {};
  const isSameSeries = isSame(origin?.files, recipe?.series.files);
  const stated = series?.header.serialNumber?.value;

  let name = $state(draft?.name ?? (series?.name ?? '').replace(/\.\w+$/, '').slice(0, 200));
  let operator = $state(runs.lastOperator);
  let serial = $state(draft?.serialNumber ?? (isSameSeries ? origin?.run.serialNumber : undefined) ?? stated ?? '');
  let tags = $state(draft?.tags?.join(', ') ?? '');
  let notes = $state(draft?.notes ?? '');
  let isBranch = $state(origin !== undefined && (origin.isBranch || isSameSeries));
  void api.defaultOperator().then((login) => (operator ??= login));

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    const listed = tags.split(',').flatMap((tag) => tag.trim() || []);
    const label = { name, operator, notes, tags: listed, serialNumber: serial.trim() || undefined };
    void runs.save(label, isBranch && origin ? origin.run.uuid : null);
  }
</script>

<Dialog title="Save run" onclose={() => (runs.isNaming = false)}>
  <form {onsubmit}>
    <label>
      Name
      <input type="text" maxlength="200" bind:value={name} onfocus={({ currentTarget }) => currentTarget.select()} />
    </label>
    <label>
      Operator <input type="text" maxlength="200" bind:value={() => operator ?? '', (text) => (operator = text)} />
    </label>
    <label>
      Serial number
      <input type="text" maxlength="200" placeholder="Tells two detectors of one model apart" bind:value={serial} />
    </label>
    <label>Tags <input type="text" maxlength="200" placeholder="With commas between" bind:value={tags} /></label>
    <label>Notes <textarea rows="4" maxlength={longestNotes} bind:value={notes}></textarea></label>
    {#if origin}
      <label class="branch">
        <input type="checkbox" bind:checked={isBranch} /><span class="clip">A branch of “{origin.run.name}”</span>
      </label>
    {/if}
    <div class="row">
      <p class="hint grow">A saved run never changes. It keeps its maps, and refers to the frames where they are.</p>
      <button class="primary" disabled={name.trim() === ''}>Save</button>
    </div>
  </form>
</Dialog>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }

  label {
    display: grid;
    grid-template-columns: 92px minmax(0, 1fr);
    align-items: baseline;
    gap: 8px;
  }

  .branch {
    display: flex;
    align-items: center;
    margin-left: 96px;
  }

  textarea {
    padding: 4px 6px;
    border: 1px solid var(--outline);
    border-radius: var(--radius);
    background: var(--surface);
    color: inherit;
    font: inherit;
    resize: vertical;
  }

  div {
    margin-top: 6px;
  }
</style>
