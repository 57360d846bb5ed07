<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Point } from '../../electron/model/recipe.ts';
  import { hasSameFields } from '../common/same-fields.ts';
  import Part from '../workspace/Part.svelte';
  import type { Feature } from '../workspace/feature.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import FrameSlider from './FrameSlider.svelte';
  import ImageArea from './ImageArea.svelte';
  import Measurement from './Measurement.svelte';
  import Toolbar from './Toolbar.svelte';
  import { camera } from './camera.svelte.ts';
  import { display } from './display.svelte.ts';
  import type { Tool } from './gesture.ts';
  import { layerStyles } from './layer-styles.svelte.ts';
  import { measure } from './measure.svelte.ts';

  interface Props {
    tool?: Tool;
    views: NonNullable<Feature['views']>;
    /** Over the image, inside an SVG in the stage's pixels. */
    overlays: Snippet;
    /** Over the frame slider's track. */
    strip: Snippet;
    /** Below the image, unless a measurement takes their place. */
    plots: Snippet;
  }
  const { tool, views, overlays, strip, plots }: Props = $props();

  /** From this zoom on, pixels have their numbers written in. */
  const numbersZoom = 44;
  const withNumbers = $derived(camera.zoom >= numbersZoom);
  const hasStage = $derived(camera.width > 0);

  const look = $derived({
    scale: display.colours.scale,
    colourMap: display.colours.colourMap,
    limits: display.chosenLimits ?? null,
    reduction: display.reduction,
    tints: layerStyles.tints,
    withRaw: display.isSplit,
  });
  $effect(() => {
    const { subject } = display;
    // A stopped engine leaves its last picture in place.
    if (subject && hasStage) display.picture.ask({ ...subject, ...look, withNumbers, viewport: camera.viewport });
  });

  // A pixel waits for the picture: asking about another recipe meanwhile would make the engine compute both.
  function inspect(latest: typeof display.hoveredPixel, pixel: Point | undefined): void {
    const request = pixel && display.subject && { ...display.subject, ...pixel };
    if (request && (display.picture.busy || hasSameFields(request, latest.newest))) return;
    latest.ask(request);
  }
  $effect(() => inspect(display.hoveredPixel, display.hovered));
  $effect(() => inspect(display.pinnedPixel, display.pinned));

  const view = $derived(views.find(({ title }) => title === display.view));
</script>

<Toolbar views={views.map(({ title }) => title)} />
{#if view && workspace.work}
  <div class="view"><Part component={view.component} work={workspace.work} /></div>
{:else}
  <ImageArea {tool}>{@render overlays()}</ImageArea>
{/if}
<FrameSlider>{@render strip()}</FrameSlider>
{#if measure.kind && !view}<Measurement />{:else}{@render plots()}{/if}

<style>
  .view {
    display: flex;
    flex: 1;
    min-height: 0;
    border-block: 1px solid var(--line);
  }
</style>
