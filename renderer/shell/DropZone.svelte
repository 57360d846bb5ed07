<script lang="ts">
  import { wholeFile } from '../../electron/model/input.ts';
  import { pathOf } from '../bridge/api.ts';
  import { openAny } from './open-any.ts';

  let isOver = $state(false);

  /** For `dragenter` too, or a drop is refused when the element under it has only just changed. */
  function ondragover(event: DragEvent): void {
    isOver = (event.dataTransfer?.types.includes('Files') ?? false) && !document.querySelector('dialog[open]');
    if (isOver) event.preventDefault();
  }

  function ondrop(event: DragEvent): void {
    if (!isOver) return;
    event.preventDefault();
    isOver = false;
    void openAny([...(event.dataTransfer?.files ?? [])].map(pathOf).filter(Boolean).map(wholeFile));
  }
</script>

<svelte:window
  ondragenter={ondragover}
  {ondragover}
  {ondrop}
  ondragleave={({ relatedTarget }) => (isOver &&= relatedTarget !== null)}
/>

{#if isOver}<div><span>Drop frames, a folder, a recipe, a PONI file or a mask</span></div>{/if}

<style>
  div {
    position: fixed;
    inset: 8px;
    display: grid;
    place-content: center;
    border: 2px dashed var(--accent);
    border-radius: 12px;
    background: color-mix(in srgb, var(--surface) 88%, transparent);
    font-size: 18px;
    pointer-events: none;
  }

  span {
    padding: 20px 28px;
    border-radius: var(--radius);
    background: var(--surface);
    box-shadow: var(--shadow);
  }
</style>
