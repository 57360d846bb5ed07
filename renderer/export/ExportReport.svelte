<script lang="ts">
  import type { ExportResult } from '../../electron/model/exports.ts';
  import Dialog from '../common/Dialog.svelte';
  import NoticeList from '../common/NoticeList.svelte';
  import Losses from './Losses.svelte';
  import { exporting } from './exports.svelte.ts';

  const { files, lost, notices }: ExportResult = $props();
  const close = (): void => (exporting.result = undefined);
</script>

<Dialog title="Exported" onclose={close}>
  <dl>
    {#each Object.entries(files) as [role, path] (role)}<dt>{role.replace(/[A-Z]/g, ' $&')}</dt>
      <dd>{path}</dd>{/each}
  </dl>
  {#if lost.length > 0}<Losses title="Not exported" {lost} />{/if}
  <NoticeList {notices} />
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
