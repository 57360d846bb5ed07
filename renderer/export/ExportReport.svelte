<script lang="ts">
  import type { ExportResult } from '../../electron/contract/exports.ts';
  import Dialog from '../common/Dialog.svelte';
  import Warnings from '../common/Warnings.svelte';
  import { exporting } from './exports.svelte.ts';
  import Losses from './Losses.svelte';

  const { files, lost, warnings }: ExportResult = $props();
  const close = (): void => (exporting.result = undefined);
</script>

<Dialog title="Exported" onclose={close}>
  <dl>
    {#each Object.entries(files) as [role, path] (role)}<dt>{role.replace(/[A-Z]/g, ' $&')}</dt>
      <dd>{path}</dd>{/each}
  </dl>
  {#if lost.length > 0}<Losses title="Not exported" {lost} />{/if}
  <Warnings {warnings} />
  <button class="primary" onclick={close}>Done</button>
</Dialog>

<style>
  dt {
    text-transform: capitalize;
  }

  dd {
    text-align: left;
  }

  button {
    align-self: end;
  }
</style>
