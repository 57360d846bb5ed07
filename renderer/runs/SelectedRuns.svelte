<script lang="ts">
  import GitCompare from '@lucide/svelte/icons/git-compare';
  import Package from '@lucide/svelte/icons/package';
  import Trash from '@lucide/svelte/icons/trash-2';
  import Undo from '@lucide/svelte/icons/undo-2';
  import Section from '../common/Section.svelte';
  import { history } from './history.svelte.ts';
  import { runs } from './runs.svelte.ts';

  const { ids }: { ids: number[] } = $props();
</script>

<Section title="{ids.length} runs">
  {#if history.tab === 'Bin'}
    <button class="primary" onclick={() => runs.setDeleted(ids, false)}><Undo /> Restore</button>
  {:else}
    {#if ids.length === 2 && history.tab !== 'Compare'}
      <button class="primary" onclick={() => history.show('Compare')}><GitCompare /> Compare the two</button>
    {/if}
    <button onclick={() => runs.exportBundle(ids)}><Package /> Save as a bundle…</button>
    <button onclick={() => runs.setDeleted(ids, true)}><Trash /> Move to the bin</button>
  {/if}
  <ul aria-label="Chosen runs">
    {#each ids as id (id)}
      <li class="clip">
        {history.inSight.find((run) => run.id === id)?.name ?? ''} <span class="hint">Run {id}</span>
      </li>
    {/each}
  </ul>
</Section>
