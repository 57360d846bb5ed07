<script lang="ts">
  import type { Component } from 'svelte';
  import Popover from './Popover.svelte';

  interface Item {
    name: string;
    /** A few words below the name: what it does, or why it is disabled. */
    note?: string;
    disabled?: boolean;
    act: () => unknown;
  }
  const { items, ...button }: { label: string; icon?: Component; quiet?: boolean; items: Item[] } = $props();
</script>

<Popover {...button}>
  {#snippet children(close)}
    {#each items as { name, note, disabled, act } (name)}
      <button class="quiet" aria-label={name} {disabled} onclick={() => (close(), act())}>
        {name}
        {#if note}<span class="hint">{note}</span>{/if}
      </button>
    {/each}
  {/snippet}
</Popover>

<style>
  button {
    display: grid;
    justify-content: start;
    gap: 0;
    width: 100%;
    height: auto;
    padding: 4px 10px;
    text-align: left;
  }
</style>
