<script lang="ts">
  import { workspace } from '../workspace/workspace.svelte.ts';
  import ExportDialog from './ExportDialog.svelte';
  import ExportReport from './ExportReport.svelte';
  import { exporting } from './exports.svelte.ts';
</script>

{#if exporting.isChoosing && exporting.run}
  <ExportDialog source={{ run: exporting.run.id }} title="Export {exporting.run.name}" />
{:else if exporting.isChoosing && workspace.work}
  <ExportDialog source={{ work: workspace.work }} title="Export" work={workspace.work} />
{/if}
{#if exporting.result}<ExportReport {...exporting.result} />{/if}
