<script lang="ts">
  import { workspace } from '../workspace/workspace.svelte.ts';
  import ExportDialog from './ExportDialog.svelte';
  import ExportReport from './ExportReport.svelte';
  import { exporting } from './exports.svelte.ts';
</script>

{#if workspace.work && exporting.isChoosing}<ExportDialog {...workspace.work} />{/if}
{#if exporting.result}<ExportReport {...exporting.result} />{/if}
