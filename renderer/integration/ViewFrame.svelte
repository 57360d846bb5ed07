<script lang="ts">
  import type { Snippet } from 'svelte';

  const { label, isBusy, children }: { label: string; isBusy: boolean; children: Snippet } = $props();
</script>

<div class="frame" role="group" aria-label={label} aria-busy={isBusy}>{@render children()}</div>

<style>
  .frame {
    display: flex;
    flex: 1;
    min-width: 0;
  }

  .frame > :global(:is(p, section)) {
    max-width: 440px;
    margin: auto;
    text-align: center;
  }
</style>
