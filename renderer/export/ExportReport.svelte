<script lang="ts">
  import type { ExportResult } from '../../electron/model/exports.ts';
  import Dialog from '../common/Dialog.svelte';
  import NoticeList from '../common/NoticeList.svelte';
  import Losses from './Losses.svelte';
  import WrittenFiles from './WrittenFiles.svelte';
  import { exporting } from './exports.svelte.ts';

  const { files, lost, notices }: ExportResult = $props();
  const close = (): void => (exporting.result = undefined);
</script>

<Dialog title="Exported" onclose={close}>
  <p class="folder">Into {Object.values(files)[0]?.replace(/\/[^/]*$/, '')}</p>
  <WrittenFiles format={exporting.settings.format} {files} />
  {#if lost.length > 0}<Losses title="Not exported" {lost} />{/if}
  <NoticeList {notices} />
  <button class="primary" onclick={close}>Done</button>
</Dialog>

<style>
  .folder {
    overflow-wrap: anywhere;
  }

  button {
    align-self: end;
  }
</style>
