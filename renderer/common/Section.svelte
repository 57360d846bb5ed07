<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    /** Gives the section a switch. */
    toggle?: { on: boolean; disabled?: boolean; set: (on: boolean) => void };
    children: Snippet;
  }
  const { title, toggle, children }: Props = $props();
</script>

<section aria-label={title}>
  {#if toggle}
    <label class="row">
      <h3 class="grow">{title}</h3>
      <input type="checkbox" role="switch" disabled={toggle.disabled} bind:checked={() => toggle.on, toggle.set} />
    </label>
  {:else}
    <h3>{title}</h3>
  {/if}
  {@render children()}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: 7px;
    padding: 11px 14px;
    border-bottom: 1px solid var(--line);
  }

  h3 {
    font-size: 13px;
    font-weight: 600;
  }
</style>
