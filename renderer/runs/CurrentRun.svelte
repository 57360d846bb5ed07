<script lang="ts">
  import { detectorLabel } from '../../electron/model/runs.ts';
  import { api } from '../bridge/api.ts';
  import { when } from '../common/format.ts';
  import { timeOf } from './format.ts';
  import { history } from './history.svelte.ts';
  import { watch } from './watch.svelte.ts';

  let local = $state('');
  const until = $derived(timeOf(`${local}:59.999`));
  const current = watch(api.runHistory, () => {
    const { detector, tags } = history.filter;
    return until === undefined ? undefined : { detector, tags, until, limit: 1 };
  });
  const run = $derived(current.result?.[0]);
</script>

<label class="row muted">Current at <input type="datetime-local" bind:value={local} /></label>
{#if until}
  <p class="row" aria-live="polite">
    {#if run}
      <span class="grow clip">
        <strong>{run.name}</strong> was current for {detectorLabel(run)}. It was saved {when(run.createdAt)}.
      </span>
      <button onclick={() => (history.selected = [run.id])}>Show it</button>
    {:else if current.problem ?? current.result}
      {current.problem ?? 'No such run had been saved by then.'}
    {/if}
  </p>
{/if}

<style>
  p {
    width: 100%;
    min-height: 36px;
    padding: 4px 4px 4px 10px;
    border-radius: var(--radius);
    background: var(--accent-wash);
  }
</style>
