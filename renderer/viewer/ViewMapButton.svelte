<script lang="ts">
  import Eye from '@lucide/svelte/icons/eye';
  import IconButton from '../common/IconButton.svelte';
  import { display, type ShownMap } from './display.svelte.ts';

  const { disabled, ...map }: ShownMap & { disabled?: boolean } = $props();

  const isShown = $derived(display.map?.title === map.title);
  // A map on show follows its source, and closes when there is nothing left to show.
  $effect(() => {
    if (!isShown) return;
    if (disabled) display.closeMap();
    else if (JSON.stringify(map.source) !== JSON.stringify(display.map?.source)) display.showMap({ ...map });
  });
</script>

<IconButton
  label="View the map: {map.title}"
  icon={Eye}
  pressed={isShown}
  {disabled}
  onclick={() => (isShown ? display.closeMap() : display.showMap({ ...map }))}
/>
