<script lang="ts">
  import type { Setting } from '../../electron/model/settings.ts';
  import { goTo, placeOf } from '../workspace/places.svelte.ts';

  const { setting }: { setting: Setting | undefined } = $props();

  const place = $derived(placeOf(setting));

  function follow({ currentTarget }: MouseEvent & { currentTarget: HTMLElement }): void {
    if (place) goTo(place);
    currentTarget.closest('dialog')?.close();
    currentTarget.closest<HTMLElement>('[popover]')?.hidePopover();
  }
</script>

{#if place}<button onclick={follow}>Go to {place.section}</button>{/if}

<style>
  button {
    display: inline;
    height: auto;
    min-height: 0;
    padding: 0;
    border: 0;
    background: none;
    color: inherit;
    font: inherit;
    text-decoration: underline;
  }
</style>
