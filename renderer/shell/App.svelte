<script lang="ts">
  import { onEvent } from '../bridge/api.ts';
  import ExportDialog from '../export/ExportDialog.svelte';
  import ExportReport from '../export/ExportReport.svelte';
  import { exporting } from '../export/exports.svelte.ts';
  import GuideOverlay from '../geometry/GuideOverlay.svelte';
  import { maskTool } from '../mask/mask-tool.svelte.ts';
  import MaskOverlay from '../mask/MaskOverlay.svelte';
  import { runs } from '../runs/runs.svelte.ts';
  import SaveRunDialog from '../runs/SaveRunDialog.svelte';
  import DatasetChooser from '../series/DatasetChooser.svelte';
  import { openStartupFiles } from '../series/open.ts';
  import Viewer from '../viewer/Viewer.svelte';
  import { compute } from '../workspace/compute.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { commands, handleShortcut } from './commands.ts';
  import Notices from './Notices.svelte';
  import StatusBar from './StatusBar.svelte';
  import StepList from './StepList.svelte';
  import StepPanel from './StepPanel.svelte';
  import TitleBar from './TitleBar.svelte';
  import Welcome from './Welcome.svelte';

  onEvent((event) => {
    if (event.kind === 'menu') commands[event.command]();
    else if (event.kind === 'progress') exporting.report(event);
    else compute.stopped = true;
  });
  void compute.findDevices();
  void openStartupFiles();

  const { step, work } = $derived(workspace);
</script>

<svelte:window onkeydown={handleShortcut} />

<div class="window">
  <TitleBar />
  <StepList />
  <main>
    {#if work}
      <Viewer tool={step === 'Mask' ? maskTool : undefined}>
        {#if step === 'Mask'}<MaskOverlay />{/if}
        {#if step === 'Geometry'}<GuideOverlay />{/if}
      </Viewer>
    {:else}
      <Welcome />
    {/if}
    <Notices />
  </main>
  <StepPanel />
  <StatusBar />
</div>

<DatasetChooser />
{#if runs.isNaming}<SaveRunDialog />{/if}
{#if work && exporting.isChoosing}<ExportDialog {...work} />{/if}
{#if exporting.result}<ExportReport {...exporting.result} />{/if}

<style>
  .window {
    display: grid;
    grid-template: auto minmax(0, 1fr) auto / 142px minmax(0, 1fr) 320px;
    height: 100vh;
  }

  main {
    position: relative;
    display: flex;
    flex-direction: column;
  }
</style>
