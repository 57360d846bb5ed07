<script lang="ts">
  import Dialog from '../common/Dialog.svelte';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { runs } from './runs.svelte.ts';

  let name = $state((workspace.series?.name ?? '').replace(/\.\w+$/, '').slice(0, 200));

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void runs.save(name);
  }
</script>

<Dialog title="Save run" onclose={() => (runs.isNaming = false)}>
  <form class="row" {onsubmit}>
    <label class="row grow">
      Name
      <input
        class="grow"
        type="text"
        maxlength="200"
        bind:value={name}
        onfocus={({ currentTarget }) => currentTarget.select()}
      />
    </label>
    <button class="primary" disabled={name.trim() === ''}>Save</button>
  </form>
  <p class="hint">Each save makes a new run. Image files stay where they are: the run refers to them.</p>
</Dialog>
