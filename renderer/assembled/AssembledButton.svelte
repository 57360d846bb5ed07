<script lang="ts">
  import LayoutDashboard from '@lucide/svelte/icons/layout-dashboard';
  import { display } from '../viewer/display.svelte.ts';

  const panels = $derived(display.picture.answer?.result.panels);
</script>

<!-- While a picture fails, this is still the way back to the array. -->
{#if panels ?? (display.wantsAssembled && display.picture.failure)}
  <button
    class="quiet"
    title="Show the panels as the sample sees them"
    aria-pressed={display.wantsAssembled}
    onclick={() => (display.wantsAssembled = !display.wantsAssembled)}
  >
    <LayoutDashboard />Assembled
  </button>
{/if}

<style>
  button {
    padding: 0 8px;
  }
</style>
