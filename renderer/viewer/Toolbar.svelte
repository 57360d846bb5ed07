<script lang="ts">
  import ChartSpline from '@lucide/svelte/icons/chart-spline';
  import Columns from '@lucide/svelte/icons/columns-2';
  import ImageDown from '@lucide/svelte/icons/image-down';
  import Maximize from '@lucide/svelte/icons/maximize';
  import SquareSigma from '@lucide/svelte/icons/square-sigma';
  import ZoomIn from '@lucide/svelte/icons/zoom-in';
  import ZoomOut from '@lucide/svelte/icons/zoom-out';
  import { layers } from '../../electron/contract/view.ts';
  import { capitalised } from '../../electron/model/text/words.ts';
  import AssembledButton from '../assembled/AssembledButton.svelte';
  import IconButton from '../common/IconButton.svelte';
  import Menu from '../common/Menu.svelte';
  import { formatNumber } from '../common/format.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import DisplayOptions from './DisplayOptions.svelte';
  import { camera } from './camera.svelte.ts';
  import { display } from './display.svelte.ts';
  import { measure } from './measure.svelte.ts';
  import { saveView, saveWholeImage } from './save-view.svelte.ts';

  /** The titles of the features' views. */
  const { views }: { views: string[] } = $props();

  const showsImage = $derived(display.view === undefined);
  const saving = [
    { name: 'Save the view as PNG…', note: 'As on the screen, with the colour bar', act: saveView },
    { name: 'Save the whole image as PNG…', note: 'Pixel for pixel', act: saveWholeImage },
  ];
</script>

<div class="toolbar row">
  {#if workspace.work}
    <div class="row tight tabs" role="group" aria-label="Layer">
      {#each layers as layer (layer)}
        {const isShown = $derived(showsImage && !display.map && display.layer === layer)}
        <button class="quiet" aria-pressed={isShown} onclick={() => display.showLayer(layer)}>
          {capitalised(layer)}
        </button>
      {/each}
      {#if views.length > 0}<span class="divider"></span>{/if}
      {#each views as title (title)}
        <button class="quiet" aria-pressed={display.view === title} onclick={() => display.showView(title)}>
          {title}
        </button>
      {/each}
    </div>
  {/if}
  <div class="row tight tools">
    {#if showsImage}
      <AssembledButton />
      {#if workspace.work}
        <IconButton
          label="Compare before and after"
          keys="Ctrl+B"
          icon={Columns}
          pressed={display.isSplit}
          onclick={() => display.toggleSplit()}
        />
      {/if}
      <IconButton
        label="Line profile"
        keys="Ctrl+L"
        icon={ChartSpline}
        pressed={measure.kind === 'profile'}
        onclick={() => measure.toggle('profile')}
      />
      <IconButton
        label="Region statistics"
        keys="Ctrl+R"
        icon={SquareSigma}
        pressed={measure.kind === 'region'}
        onclick={() => measure.toggle('region')}
      />
      <Menu label="Save the image" icon={ImageDown} items={saving} />
      <span class="divider"></span>
      <IconButton label="Zoom out" keys="−" icon={ZoomOut} onclick={() => camera.zoomBy(1 / 1.5)} />
      <output class="hint" aria-label="Zoom">{formatNumber(Math.round(camera.zoom * 100))}%</output>
      <IconButton label="Zoom in" keys="+" icon={ZoomIn} onclick={() => camera.zoomBy(1.5)} />
      <IconButton label="Fit the image" keys="0" icon={Maximize} onclick={() => camera.fit()} />
      <span class="divider"></span>
    {/if}
    <DisplayOptions />
  </div>
</div>

<style>
  .toolbar {
    flex-wrap: wrap;
    gap: 2px 8px;
    padding: 5px 8px;
  }

  .tabs button {
    padding: 0 8px;
  }

  .tools {
    margin-left: auto;
  }

  .divider {
    width: 1px;
    height: 18px;
    margin: 0 4px;
    background: var(--line);
  }

  output {
    min-width: 38px;
    text-align: center;
  }
</style>
