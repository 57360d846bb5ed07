<script lang="ts">
  import type { ExportResult } from '../../electron/contract/calls/exports.ts';
  import Dialog from '../common/Dialog.svelte';
  import Warnings from '../common/Warnings.svelte';
  import { exporting } from './exports.svelte.ts';

  const { files, lost, warnings }: ExportResult = $props();
  const close = (): void => (exporting.result = undefined);
</script>

<Dialog title="Exported" onclose={close}>
  <dl>
    {#each Object.entries(files) as [role, path] (role)}<dt>{role}</dt>
      <dd>{path}</dd>{/each}
  </dl>
  <Warnings warnings={[...warnings, ...lost.map(({ what }) => `Not exported: ${what}.`)]} />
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
