<script lang="ts">
  import { onEvent } from '../bridge/api.ts';
  import { openStartupFiles } from '../series/open.ts';
  import Viewer from '../viewer/Viewer.svelte';
  import { compute } from '../workspace/compute.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { commands, handleShortcut } from './commands.ts';
  import { features, partsIn } from './features.ts';
  import Notices from './Notices.svelte';
  import PlotDock from './PlotDock.svelte';
  import StatusBar from './StatusBar.svelte';
  import StepList from './StepList.svelte';
  import StepPanel from './StepPanel.svelte';
  import TitleBar from './TitleBar.svelte';
  import Welcome from './Welcome.svelte';

  onEvent((event) => {
    if (event.kind === 'menu') commands[event.command]();
    else if (event.kind === 'engine-stopped') compute.stopped = true;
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
      <Viewer
        tool={features.map(({ tool }) => tool?.(step)).find(Boolean)}
        views={features.flatMap(({ views }) => views ?? [])}
      >
        {#each partsIn(step, 'overlays') as overlay (overlay)}<overlay.component {...work} />{/each}
      </Viewer>
      <PlotDock plots={partsIn(step, 'plots')} {work} />
    {:else}
      <Welcome />
    {/if}
    <Notices />
  </main>
  <StepPanel />
  <StatusBar />
</div>

{#each features as feature (feature)}{#if feature.dialogs}<feature.dialogs />{/if}{/each}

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
