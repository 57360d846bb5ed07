<script lang="ts">
  import type { Snippet } from 'svelte';
  import SettingLink from '../common/SettingLink.svelte';
  import { compute } from '../workspace/compute.svelte.ts';
  import { settingAtFault } from '../workspace/places.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { camera } from './camera.svelte.ts';
  import ColourBar from './ColourBar.svelte';
  import { display } from './display.svelte.ts';
  import type { Tool } from './gesture.ts';
  import { measure } from './measure.svelte.ts';
  import MeasureOverlay from './MeasureOverlay.svelte';
  import Picture from './Picture.svelte';
  import { capture } from './save-view.svelte.ts';
  import SplitDivider from './SplitDivider.svelte';
  import Stage from './Stage.svelte';
  import StageNotes from './StageNotes.svelte';
  import { cornersBetween, screenPoints } from './svg.ts';

  const { tool, children }: { tool?: Tool; children: Snippet } = $props();

  const { answer, tiles, failure } = $derived(display.picture);
  const rawTiles = $derived(tiles.flatMap(({ raw, viewport }) => (raw ? [{ ...raw, viewport }] : [])));
  const corners = $derived(cornersBetween({ row: 0, column: 0 }, { row: camera.rows, column: camera.columns }));
  const hasFramesShape = $derived(
    camera.rows === workspace.series?.rows && camera.columns === workspace.series.columns,
  );
  const pin = $derived(
    display.pinned && camera.toScreen({ row: display.pinned.row + 0.5, column: display.pinned.column + 0.5 }),
  );
  const pinSize = $derived(Math.max(10, camera.zoom));
</script>

<div class="area" bind:this={capture.area}>
  <div class="stage">
    <Stage
      tool={measure.kind ? measure : (display.isAssembled ? tool?.worksAssembled : hasFramesShape) ? tool : undefined}
    >
      {#if answer}
        {const { viewport } = $derived(answer.request)}
        <Picture {tiles} origin={viewport} />
        {#if answer.result.raw && display.isSplit}
          <div class="before" style:width="{100 * (display.split ?? 0)}%">
            <Picture tiles={rawTiles} origin={viewport} />
          </div>
        {/if}
      {/if}
      <svg aria-hidden="true">
        <clipPath id="image-bounds"><polygon points={screenPoints(corners)} /></clipPath>
        {#if hasFramesShape || display.isAssembled}{@render children()}{/if}
        {#if measure.kind}<MeasureOverlay />{/if}
        {#if pin}
          <rect class="pin" x={pin.x - pinSize / 2} y={pin.y - pinSize / 2} width={pinSize} height={pinSize} />
        {/if}
      </svg>
    </Stage>
    {#if display.isSplit}<SplitDivider />{/if}
    {#if failure && !compute.stopped}
      <div class="failure" role="alert">
        <p>{failure.message} <SettingLink setting={settingAtFault(failure)} /></p>
        {#if failure.code === 'device-unusable'}
          <button class="primary" onclick={() => compute.resumeOn('cpu')}>Continue on the CPU</button>
        {/if}
      </div>
    {/if}
    <StageNotes />
  </div>
  <ColourBar />
</div>

<style>
  .area {
    display: flex;
    flex: 1;
    min-height: 0;
    background: var(--stage);
    color: var(--text);
    color-scheme: dark;
  }

  .stage {
    position: relative;
    flex: 1;
    overflow: hidden;
  }

  .before {
    position: absolute;
    height: 100%;
    overflow: hidden;
    background: var(--stage);
  }

  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    fill: none;
    pointer-events: none;
  }

  .pin {
    stroke: #fff;
    stroke-width: 1.5;
    filter: drop-shadow(0 0 1px #000);
  }

  .failure {
    position: absolute;
    inset: 0;
    display: grid;
    place-content: center;
    justify-items: center;
    gap: 12px;
    padding: 0 15%;
    color: var(--danger);
    overflow-wrap: anywhere;
  }
</style>
