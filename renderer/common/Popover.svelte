<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import type { Component, Snippet } from 'svelte';

  interface Props {
    label: string;
    /** Stands in for the label. */
    icon?: Component;
    quiet?: boolean;
    /** Gets the means to close the popover. */
    children: Snippet<[() => void]>;
  }
  const { label, icon: Icon, quiet = false, children }: Props = $props();

  const id = $props.id();
  let popover: HTMLElement;
</script>

{#if Icon}
  <button class="icon quiet" popovertarget={id} aria-label={label} title={label}><Icon /></button>
{:else}
  <button class={['worded', { quiet }]} popovertarget={id}>{label}<ChevronDown /></button>
{/if}
<div {id} popover="auto" role="group" aria-label={label} bind:this={popover}>
  {@render children(() => popover.hidePopover())}
</div>

<style>
  .worded {
    gap: 3px;
    padding-right: 6px;
  }

  div {
    inset: auto;
    margin: 4px 0;
    padding: 4px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--surface);
    color: var(--text);
    font-size: 13px;
    box-shadow: var(--shadow);
    position-area: bottom span-left;
    position-try-fallbacks: flip-block;
  }

  .worded:not(.quiet) + div {
    position-area: bottom span-right;
    position-try-fallbacks:
      flip-block,
      flip-inline,
      flip-block flip-inline;
  }
</style>
