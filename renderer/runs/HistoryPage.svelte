<script lang="ts">
  import Import from '@lucide/svelte/icons/import';
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import { api } from '../bridge/api.ts';
  import NoticeList from '../common/NoticeList.svelte';
  import EmptyBin from './EmptyBin.svelte';
  import { history, tabs } from './history.svelte.ts';
  import RunComparison from './RunComparison.svelte';
  import RunDrift from './RunDrift.svelte';
  import RunFilters from './RunFilters.svelte';
  import { runs } from './runs.svelte.ts';
  import RunTable from './RunTable.svelte';
  import { watch } from './watch.svelte.ts';

  const facets = watch(
    () => api.runFacets(),
    () => true,
  );
  const inBin = $derived(facets.result?.inBin ?? 0);
</script>

<section aria-label="Run history">
  <div class="row bar">
    <h2>Runs</h2>
    <div class="row tabs grow" role="group" aria-label="View of the history">
      {#each tabs as tab (tab)}
        <button class="quiet" aria-pressed={history.tab === tab} onclick={() => history.show(tab)}>
          {tab}{#if tab === 'Bin' && inBin > 0}<span class="hint">{inBin}</span>{/if}
        </button>
      {/each}
    </div>
    {#if history.tab === 'Bin'}<EmptyBin disabled={inBin === 0} />{/if}
    <button title="Add the runs of a bundle" onclick={() => runs.importBundle()}><Import /> Import…</button>
    <button title="Check the database and every stored map" onclick={() => runs.verify()}>
      <ShieldCheck /> Verify
    </button>
  </div>
  {#if facets.problem}
    <NoticeList failure={{ message: facets.problem }} />
  {:else if facets.result}
    {#if history.tab === 'Compare'}
      <RunComparison />
    {:else if history.tab === 'Bin'}
      <RunTable filter={{ inBin: true }} />
    {:else}
      <RunFilters {...facets.result} />
      {#if history.tab === 'Drift'}<RunDrift />{:else}<RunTable filter={history.filter} />{/if}
    {/if}
  {/if}
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  .bar {
    padding: 8px 14px;
    border-bottom: 1px solid var(--line);
  }

  h2 {
    margin-right: 8px;
    font-size: 14px;
    font-weight: 600;
  }

  .tabs {
    gap: 2px;
  }
</style>
