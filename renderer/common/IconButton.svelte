<script lang="ts">
  import type { Component } from 'svelte';

  interface Props {
    label: string;
    icon: Component;
    /** The shortcut, for the tooltip. */
    keys?: string;
    pressed?: boolean;
    disabled?: boolean;
    onclick: () => unknown;
  }
  const { label, icon: Icon, keys, pressed, disabled, onclick }: Props = $props();
</script>

<button
  class="icon quiet"
  aria-label={label}
  aria-pressed={pressed}
  title={keys ? `${label} (${keys})` : label}
  {disabled}
  onclick={() => onclick()}
>
  <Icon />
</button>
