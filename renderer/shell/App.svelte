<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import { onEvent } from '../bridge/api.ts';
  import { finishTyping } from '../common/typing.ts';
  import { followDefectLimits } from '../maps/defect-limits.svelte.ts';
  import { watchInputs } from '../results/watch-inputs.svelte.ts';
  import { openRecent } from '../series/open.ts';
  import Viewer from '../viewer/Viewer.svelte';
  import { camera } from '../viewer/camera.svelte.ts';
  import { display } from '../viewer/display.svelte.ts';
  import { keepLook } from '../viewer/kept-look.svelte.ts';
  import { measure } from '../viewer/measure.svelte.ts';
  import { capture } from '../viewer/save-view.svelte.ts';
  import { compute } from '../workspace/compute.svelte.ts';
  import { keepWork } from '../workspace/keeper.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import ConflictDialog from './ConflictDialog.svelte';
  import DropZone from './DropZone.svelte';
  import Part from '../workspace/Part.svelte';
  import EarlierWork from './EarlierWork.svelte';
  import PlotDock from './PlotDock.svelte';
  import Shortcuts from './Shortcuts.svelte';
  import StatusBar from './StatusBar.svelte';
  import StepList from './StepList.svelte';
  import StepPanel from './StepPanel.svelte';
  import TitleBar from './TitleBar.svelte';
  import Welcome from './Welcome.svelte';
  import { commands, handleShortcut } from './commands.ts';
  import { shell } from './dialogs.svelte.ts';
  import { features, overlaysIn, partsIn, stepNamed } from './features.ts';
  import { startUp } from './start-up.ts';

  onDestroy(
    onEvent((event) => {
      if (event.kind === 'menu' || event.kind === 'open-recent') finishTyping();
      if (event.kind === 'menu') commands[event.command]();
      else if (event.kind === 'open-recent') void openRecent(event.files);
      else if (event.kind === 'engine-stopped') compute.stopped = true;
    }),
  );
  void compute.findDevices();
  void startUp();
  keepWork();
  keepLook();
  watchInputs();
  followDefectLimits();

  const closeDialog = (): undefined => (shell.dialog = undefined);
  const { step, work, series } = $derived(workspace);
  const Page = $derived(display.map ? undefined : stepNamed(step)?.page);

  // A map belongs to the step that showed it, and a step's tools need the image.
  $effect.pre(() => {
    void step;
    untrack(() => {
      if (!display.map?.masked || stepNamed(step)?.page) display.closeMap();
      if (step === 'Mask') display.view = undefined;
      measure.kind = undefined;
    });
  });
  // Whatever a tool has begun belongs to the frames that it was begun on.
  $effect.pre(() => {
    void workspace.opening;
    untrack(() => features.forEach(({ reset }) => reset?.()));
  });
  const seriesFiles = $derived(series && work?.recipe.series.files);
  $effect.pre(() => {
    void seriesFiles;
    untrack(() => display.map?.masked && display.closeMap());
  });

  // Images of another shape start with a fresh view; those of the same shape keep it, for comparing.
  const shape = $derived([display.shape, display.isAssembled].join());
  $effect.pre(() => {
    void shape;
    camera.fit();
    display.resetLimits();
    display.pinned = display.hovered = undefined;
  });
</script>

<!-- What was typed applies before a press can change what its field stands for. -->
<svelte:window onkeydown={handleShortcut} onpointerdowncapture={({ target }) => finishTyping(target)} />

<div class={['window', { capturing: capture.isUnderWay }]}>
  <TitleBar />
  <StepList />
  <main>
    {#if Page}
      <Page />
    {:else if work || display.map}
      <Viewer
        tool={features.map(({ tool }) => tool?.(step)).find(Boolean)}
        views={features.flatMap(({ views }) => views ?? [])}
      >
        {#snippet overlays()}
          {#if work}{#each overlaysIn(step) as component (component)}<Part {component} {work} />{/each}{/if}
        {/snippet}
        {#snippet strip()}
          {#each features as feature (feature)}{#if work && feature.strip}<Part
                component={feature.strip}
                {work}
              />{/if}{/each}
        {/snippet}
        {#snippet plots()}
          {#if work}<PlotDock plots={partsIn(step, 'plots')} {work} />{/if}
        {/snippet}
      </Viewer>
    {:else}
      <Welcome />
    {/if}
  </main>
  <StepPanel showsPixel={!Page && (work !== undefined || display.map !== undefined)} />
  <StatusBar />
</div>

{#each features as feature (feature)}{#if feature.dialogs}<feature.dialogs />{/if}{/each}
{#if shell.dialog === 'shortcuts'}<Shortcuts onclose={closeDialog} />{/if}
{#if shell.dialog === 'earlier work'}<EarlierWork onclose={closeDialog} />{/if}
<ConflictDialog />
<DropZone />

<style>
  .window {
    display: grid;
    grid-template: auto minmax(0, 1fr) auto / 78px minmax(0, 1fr) clamp(344px, 20vw, 384px);
    height: 100vh;
  }

  main {
    position: relative;
    display: flex;
    flex-direction: column;
  }
</style>
