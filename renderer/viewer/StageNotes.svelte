<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { standingOf, standingTitles } from '../../electron/model/results/standing.ts';
  import IconButton from '../common/IconButton.svelte';
  import { counted } from '../common/format.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { camera } from './camera.svelte.ts';
  import { display } from './display.svelte.ts';
  import { layerStyles } from './layer-styles.svelte.ts';

  const hiddenLayers = $derived(
    display.report?.maskedBy.filter(({ layer, pixels }) => pixels > 0 && layerStyles.hidden.includes(layer)) ?? [],
  );
  const result = $derived(workspace.work?.results.find(({ maps }) => maps && maps.file === display.map?.madeAs));
  const marks = $derived(result && workspace.work ? standingOf(result, workspace.work.recipe).marks : []);
  const title = $derived(
    [display.map?.title, ...marks.map(({ kind }) => standingTitles[kind].toLowerCase())].join(', '),
  );

  // A map goes with its result, as when that is undone.
  $effect(() => {
    if (display.map?.madeAs !== undefined && !result) display.closeMap();
  });
</script>

<!-- Whatever makes the picture differ from the plain frame says so here, with the way back. -->
{#snippet note(text: string, undo: string, act: () => unknown)}
  <li class="row">
    <span class="clip" title={text}>{text}</span>
    <span class="off-capture"><IconButton label={undo} icon={X} onclick={act} /></span>
  </li>
{/snippet}

<ul aria-label="About the picture">
  {#if display.map}{@render note(title, 'Close the map', () => display.closeMap())}{/if}
  {#if !camera.isUpright}{@render note('The view is turned', 'Turn the view back', () => camera.turn('upright'))}{/if}
  {#if hiddenLayers.length > 0}
    {@render note(
      `${counted(hiddenLayers.length, 'mask layer')} hidden, and still applied`,
      'Show every layer',
      () => (layerStyles.hidden = []),
    )}
  {/if}
  {#if display.picture.busy}<li class="working">Computing…</li>{/if}
</ul>

<style>
  ul {
    position: absolute;
    top: 8px;
    left: 8px;
    display: grid;
    justify-items: start;
    gap: 4px;
    max-width: calc(100% - 16px);
    font-size: 12px;
    pointer-events: none;
  }

  li {
    gap: 2px;
    max-width: 100%;
    padding-left: 9px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
  }

  li :global(button) {
    display: flex;
    width: 24px;
    height: 24px;
    pointer-events: auto;
  }

  /* Shown only when the wait is long enough to notice. */
  .working {
    padding: 2px 9px;
    visibility: hidden;
    animation: appear 0s 0.4s forwards;
  }

  @keyframes appear {
    to {
      visibility: visible;
    }
  }
</style>
