<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';

  const { warnings }: { warnings: string[] } = $props();

  /** The folder is left to the tooltip. */
  const short = (warning: string): string => warning.replace(/^\/[^:]*\//, '');
</script>

{#if warnings.length > 0}
  <ul aria-label="Warnings">
    {#each warnings as warning, index (index)}
      <li title={warning}><TriangleAlert size={14} /><span>{short(warning)}</span></li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    display: grid;
    gap: 6px;
    padding: 8px 14px;
    background: var(--warning-wash);
    color: var(--warning);
    font-size: 12px;
  }

  li {
    display: grid;
    grid-template-columns: 14px 1fr;
    gap: 7px;
    overflow-wrap: anywhere;
  }

  li :global(svg) {
    margin-top: 2px;
  }
</style>
