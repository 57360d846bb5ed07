<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Point } from '../../electron/model/recipe.ts';
  import { camera } from './camera.svelte.ts';
  import { display } from './display.svelte.ts';
  import type { Gesture, Tool } from './gesture.ts';

  const { tool, children }: { tool?: Tool; children: Snippet } = $props();

  const clickSlop = 4;
  const keyPan = 60;
  let stage: HTMLElement;
  let gesture = $state.raw<Gesture>();

  function pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = stage.getBoundingClientRect();
    return camera.toImage({ x: clientX - left, y: clientY - top });
  }

  /** A press that goes nowhere is a click, which pins the pixel. */
  function panFrom(start: PointerEvent): Gesture {
    let last = start;
    return {
      move(_point, event) {
        const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
        if (last === start && Math.hypot(x, y) < clickSlop) return;
        camera.pan(x, y);
        last = event;
      },
      end(point) {
        if (last === start && start.button === 0) display.pinned = camera.pixelAt(point);
      },
    };
  }

  function onpointerdown(event: PointerEvent): void {
    stage.setPointerCapture(event.pointerId);
    gesture = (event.button === 0 ? tool?.press(pointOf(event)) : undefined) ?? panFrom(event);
  }

  function onpointermove(event: PointerEvent): void {
    gesture?.move?.(pointOf(event), event);
    tool?.hover?.(pointOf(event));
    const pixel = camera.pixelAt(pointOf(event));
    if (pixel?.row !== display.hovered?.row || pixel?.column !== display.hovered?.column) display.hovered = pixel;
  }

  function onpointerup(event: PointerEvent): void {
    gesture?.end?.(pointOf(event));
    gesture = undefined;
  }

  function cancel(): void {
    gesture?.cancel?.();
    gesture = undefined;
  }

  const keys: Partial<Record<string, () => void>> = {
    ArrowLeft: () => camera.pan(keyPan, 0),
    ArrowRight: () => camera.pan(-keyPan, 0),
    ArrowUp: () => camera.pan(0, keyPan),
    ArrowDown: () => camera.pan(0, -keyPan),
    '+': () => camera.zoomBy(1.5),
    '=': () => camera.zoomBy(1.5),
    '-': () => camera.zoomBy(1 / 1.5),
    '0': () => camera.fit(),
    Enter: () => (display.pinned = camera.pixelAt(camera.centre)),
    Escape: () => (display.pinned = undefined),
  };

  function onkeydown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.altKey) return;
    if (gesture && event.key === 'Escape') cancel();
    else if (!tool?.key(event.key)) keys[event.key]?.();
  }
</script>

<!-- The application role is interactive, although Svelte's checks do not count it so. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  role="application"
  aria-label="Image"
  aria-describedby="stage-keys"
  aria-busy={display.picture.busy}
  tabindex="0"
  style:cursor={tool?.cursor ?? 'crosshair'}
  bind:this={stage}
  bind:clientWidth={camera.width}
  bind:clientHeight={camera.height}
  {onpointerdown}
  {onpointermove}
  {onpointerup}
  onpointercancel={cancel}
  onpointerleave={() => (display.hovered = undefined)}
  ondblclick={() => tool?.doubleClick?.()}
  onwheel={(event) => camera.zoomBy(Math.exp(-event.deltaY / 400), pointOf(event))}
  {onkeydown}
>
  {@render children()}
  <p id="stage-keys" hidden>Arrows pan, plus and minus zoom, 0 fits the image, Enter pins the pixel at the centre.</p>
</div>

<style>
  div {
    position: absolute;
    inset: 0;
    overflow: hidden;
    outline-offset: -2px;
    user-select: none;
    touch-action: none;
  }
</style>
