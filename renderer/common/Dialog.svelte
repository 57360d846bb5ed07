<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    /** In CSS pixels. */
    width?: number;
    onclose: () => void;
    children: Snippet;
  }
  const { title, width = 520, onclose, children }: Props = $props();
</script>

<dialog aria-label={title} style:width="{width}px" {onclose} {@attach (dialog) => dialog.showModal()}>
  <h2>{title}</h2>
  {@render children()}
  <button class="icon quiet" aria-label="Close" onclick={onclose}><X /></button>
</dialog>

<style>
  dialog {
    display: flex;
    flex-direction: column;
    gap: 12px;
    padding: 20px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--surface);
    color: inherit;
    box-shadow: var(--shadow);
  }

  dialog::backdrop {
    background: rgb(0 0 0 / 0.45);
  }

  h2 {
    font-size: 16px;
  }

  button {
    position: absolute;
    top: 14px;
    right: 14px;
  }
</style>
