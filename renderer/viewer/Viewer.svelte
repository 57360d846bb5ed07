<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Point } from '../../electron/contract/recipe.ts';
  import { compute } from '../workspace/compute.svelte.ts';
  import type { Feature } from '../workspace/feature.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { camera } from './camera.svelte.ts';
  import ColourBar from './ColourBar.svelte';
  import { display } from './display.svelte.ts';
  import FrameSlider from './FrameSlider.svelte';
  import type { Tool } from './gesture.ts';
  import Picture from './Picture.svelte';
  import Stage from './Stage.svelte';
  import Toolbar from './Toolbar.svelte';

  /** `children` are drawn over the image, inside an SVG in the stage's pixels. */
  const { tool, views, children }: { tool?: Tool; views: NonNullable<Feature['views']>; children: Snippet } = $props();

  // Frames of another shape start with a fresh view; those of the same shape keep it, for comparing.
  const shape = $derived(`${workspace.series?.rows ?? 0} × ${workspace.series?.columns ?? 0}`);
  $effect.pre(() => {
    if (!shape) return;
    camera.fit();
    display.limits = {};
    display.pinned = display.hovered = undefined;
  });

  $effect(() => {
    const { frameRequest } = workspace;
    // A stopped engine leaves its last picture in place.
    if (!frameRequest || camera.width === 0) return;
    const { layer, scale, colourMap } = display;
    const limits = display.limits[layer] ?? null;
    display.picture.ask({ ...frameRequest, viewport: camera.viewport, layer, scale, colourMap, limits });
  });

  // A pixel waits for the picture: asking about another recipe meanwhile would make the engine compute both.
  function inspect(latest: typeof display.hoveredPixel, pixel: Point | undefined): void {
    const request = pixel && workspace.frameRequest && { ...workspace.frameRequest, ...pixel };
    if (!request || !display.picture.busy) latest.ask(request);
  }
  $effect(() => inspect(display.hoveredPixel, display.hovered));
  $effect(() => inspect(display.pinnedPixel, display.pinned));

  const { answer, failure } = $derived(display.picture);
  const pin = $derived(
    display.pinned && camera.toScreen({ row: display.pinned.row + 0.5, column: display.pinned.column + 0.5 }),
  );
  const view = $derived(views.find(({ title }) => title === display.view));
  const pinSize = $derived(Math.max(10, camera.zoom));
</script>

<Toolbar />
<div class="row">
  {#each views as { title } (title)}
    <button
      class="quiet"
      aria-pressed={display.view === title}
      onclick={() => (display.view = display.view === title ? undefined : title)}
    >
      {title}
    </button>
  {/each}
</div>
{#if view && workspace.work}
  <div class="area"><view.component {...workspace.work} /></div>
{:else}
  <div class="area">
    <div class="stage">
      <Stage {tool}>
        {#if answer}<Picture picture={answer.result} viewport={answer.request.viewport} />{/if}
        <svg aria-hidden="true">
          {@render children()}
          {#if pin}<rect
              class="pin"
              x={pin.x - pinSize / 2}
              y={pin.y - pinSize / 2}
              width={pinSize}
              height={pinSize}
            />{/if}
        </svg>
      </Stage>
      {#if failure && !compute.stopped}
        <div class="failure" role="alert">
          <p>{failure.message}</p>
          {#if failure.code === 'device-unusable'}
            <button class="primary" onclick={() => compute.resumeOn('cpu')}>Continue on the CPU</button>
          {/if}
        </div>
      {/if}
      {#if display.picture.busy}<div class="working">Computing…</div>{/if}
    </div>
    <ColourBar />
  </div>
{/if}
<FrameSlider />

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
    padding: 15%;
    color: var(--danger);
    overflow-wrap: anywhere;
  }

  /* Shown only when the wait is long enough to notice. */
  .working {
    position: absolute;
    top: 10px;
    left: 10px;
    padding: 2px 9px;
    border-radius: var(--radius);
    background: var(--surface);
    opacity: 0;
    pointer-events: none;
    animation: appear 0.1s 0.4s forwards;
  }

  @keyframes appear {
    to {
      opacity: 0.9;
    }
  }
</style>
