<script lang="ts">
  import type { Snippet } from 'svelte';

  const { summary, open = false, children }: { summary: string; open?: boolean; children: Snippet } = $props();
</script>

<details {open}>
  <summary class="hint">{summary}</summary>
  <div>{@render children()}</div>
</details>

<style>
  summary {
    cursor: pointer;
  }

  div {
    display: flex;
    flex-direction: column;
    gap: 7px;
    margin-top: 7px;
  }
</style>
