<script lang="ts">
  import { approvedTag, detectorLabel, isApproved, type RunFilter } from '../../electron/model/runs.ts';
  import { api } from '../bridge/api.ts';
  import { counted, formatNumber, when } from '../common/format.ts';
  import { markLabels } from './format.ts';
  import { history, pageSize } from './history.svelte.ts';
  import { runs } from './runs.svelte.ts';
  import { watch } from './watch.svelte.ts';

  const { filter }: { filter: RunFilter } = $props();

  // Another search starts at one page again.
  let limit = $derived(filter && pageSize);
  const found = watch(api.searchRuns, () => ({ ...filter, limit }));
  const shown = $derived(found.result?.runs ?? []);
  // What is done to several runs must reach none that a search has hidden. A single one is on show beside the table.
  $effect(() => {
    if (!found.result || found.isStale) return;
    history.inSight = shown;
    const inSight = history.selected.filter((id) => shown.some((run) => run.id === id));
    if (history.selected.length > Math.max(1, inSight.length)) history.selected = inSight;
  });
  const marked = watch(api.markRuns, () => shown.map(({ id }) => id));
  const marks = $derived(new Map(marked.result));
  const nothing = $derived(
    filter.inBin
      ? 'The bin is empty.'
      : history.isFiltered
        ? 'No run matches.'
        : 'No run has been saved yet. Open frames, then save a run, or import a bundle.',
  );
</script>

<div class="scroll">
  {#if shown.length > 0}
    <table aria-label="Saved runs">
      <thead>
        <tr>
          <td class="tick"></td>
          <th scope="col">Name</th>
          <th class="time" scope="col">Saved</th>
          <th class="detector" scope="col">Detector</th>
          <th class="operator" scope="col">Operator</th>
        </tr>
      </thead>
      <tbody>
        {#each shown as run (run.id)}
          {const isSelected = $derived(history.selected.includes(run.id))}
          {const mark = $derived(markLabels[marks.get(run.id) ?? 'unchanged'])}
          <tr class={{ selected: isSelected }}>
            <td>
              <input
                type="checkbox"
                aria-label="Select run {run.id}"
                checked={isSelected}
                onchange={() => history.toggle(run.id)}
              />
            </td>
            <td>
              <div class="row">
                <button
                  class="name"
                  title="Run {run.id}: {run.series}"
                  onclick={() => (history.selected = [run.id])}
                  ondblclick={() => run.deletedAt ?? runs.open(run.id)}
                >
                  <span class="clip">{run.name}</span>
                </button>
                {#if isApproved(run)}<span class="badge good">Approved</span>{/if}
                {#if run.withdrawnAt}<span class="badge">Withdrawn</span>{/if}
                {#each run.tags.filter((tag) => tag !== approvedTag).slice(0, 2) as tag, index (index)}<span
                    class="tag own clip"
                  >
                    {tag}
                  </span>{/each}
                {#if run.simulated}<span class="tag">Simulated</span>{/if}
                {#if mark}<span class="badge">{mark}</span>{/if}
              </div>
            </td>
            <td class="muted">{when(run.createdAt)}</td>
            <td class="muted clip">{detectorLabel(run)}</td>
            <td class="muted clip">{run.operator}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
  {#if found.result}
    {const { total } = $derived(found.result)}
    <p class="row hint" aria-live="polite">
      {total === 0
        ? nothing
        : total > shown.length
          ? `${shown.length} of ${formatNumber(total)} runs`
          : counted(total, 'run')}
      {#if total > shown.length}<button onclick={() => (limit += pageSize)}>Show more</button>{/if}
    </p>
  {:else if found.problem}
    <p class="row" role="alert">{found.problem}</p>
  {/if}
</div>

<style>
  .scroll {
    container-type: inline-size;
    flex: 1;
    overflow-y: auto;
    scrollbar-width: thin;
  }

  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
  }

  thead :is(th, td) {
    position: sticky;
    z-index: 2;
    top: 0;
    background: var(--sunken);
    color: var(--muted);
    font-size: 12px;
    font-weight: 500;
    text-align: left;
  }

  th,
  td {
    height: 30px;
    padding: 0 6px;
  }

  .tick {
    width: 40px;
  }

  .time {
    width: 144px;
  }

  .detector {
    width: 23%;
  }

  .operator {
    width: 11%;
  }

  tbody tr {
    position: relative;
    border-bottom: 1px solid var(--line);
  }

  tbody tr:hover {
    background: var(--hover);
  }

  tbody tr.selected {
    background: var(--accent-wash);
  }

  input {
    position: relative;
    z-index: 1;
    display: block;
    margin-left: 8px;
  }

  td .row {
    gap: 5px;
  }

  .name,
  .name:hover:enabled {
    flex: 0 1 auto;
    justify-content: start;
    min-width: 30px;
    padding: 0;
    border: 0;
    background: none;
    font-weight: 500;
  }

  /* The whole row is the button. */
  .name::after {
    position: absolute;
    inset: 0;
    content: '';
  }

  .tag {
    flex: none;
    max-width: 80px;
    padding: 0 6px;
    border: 1px solid var(--line);
    border-radius: 9px;
    color: var(--muted);
    font-size: 11px;
  }

  @container (width < 800px) {
    .own {
      display: none;
    }
  }

  p {
    justify-content: center;
    padding: 14px;
  }
</style>
