<script lang="ts">
  import { api } from '../bridge/api.ts';
  import { when } from '../common/format.ts';
  import { runs } from './runs.svelte.ts';
  import { watch } from './watch.svelte.ts';

  const recent = watch(api.searchRuns, () => ({ limit: 8 }));
</script>

{#if recent.result?.total}<p class="hint">Click one to reopen it. The Runs step has them all.</p>{/if}
<ul aria-label="Saved runs">
  {#each recent.result?.runs ?? [] as run (run.id)}
    <li>
      <button title="Open run {run.id}: {run.name}" onclick={() => runs.open(run.id)}>
        <span class="row">
          <strong class="grow clip">{run.name}</strong>
          {#if run.simulated}<span class="badge">Simulated</span>{/if}
        </span>
        <span class="hint clip">{when(run.createdAt)} · {run.series}</span>
      </button>
    </li>
  {:else}
    <li class="hint">{recent.problem ?? (recent.result ? 'No run has been saved yet.' : '')}</li>
  {/each}
</ul>

<style>
  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 5px;
    overflow-wrap: anywhere;
  }

  button {
    display: flex;
    flex-direction: column;
    align-items: stretch;
    gap: 0;
    width: 100%;
    height: auto;
    padding: 6px 10px;
    border-color: var(--line);
    text-align: left;
  }

  strong {
    font-weight: 600;
  }
</style>
