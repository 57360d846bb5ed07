<script lang="ts">
  import { describeError, type Loss } from '../../electron/model/exports.ts';

  const { title, lost }: { title: string; lost: Loss[] } = $props();
</script>

<section aria-label={title}>
  <h3>{title}</h3>
  <ul>
    {#each lost as loss, index (index)}
      <li class="row">
        <span class="grow">{loss.what}</span>{#if describeError(loss)}<b>moves pixels by {describeError(loss)}</b>{/if}
      </li>
    {/each}
  </ul>
</section>

<style>
  h3 {
    margin-bottom: 4px;
    font-size: 13px;
  }

  li.row {
    align-items: baseline;
    padding: 2px 0;
  }

  span::first-letter {
    text-transform: uppercase;
  }

  b {
    color: var(--warning);
    white-space: nowrap;
  }
</style>
