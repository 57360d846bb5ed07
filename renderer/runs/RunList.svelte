<script lang="ts">
  import { onMount } from 'svelte';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { runs } from './runs.svelte.ts';

  // A command may have saved a run in the meantime.
  onMount(() => void runs.refresh());

  const when = (time: string): string =>
    new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
</script>

<ul aria-label="Saved runs">
  {#each runs.list as run (run.id)}
    <li>
      <button
        title="Open run {run.id}: {run.name}"
        aria-pressed={workspace.isSaved && workspace.run?.id === run.id}
        onclick={() => runs.open(run.id)}
      >
        <span class="row">
          <strong class="grow clip">{run.name}</strong>
          {#if run.simulated}<span class="badge">Simulated</span>{/if}
        </span>
        <span class="hint clip">{when(run.createdAt)} · {run.series}</span>
      </button>
    </li>
  {:else}
    <li class="hint">No run has been saved yet.</li>
  {/each}
</ul>

<style>
  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 5px;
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
