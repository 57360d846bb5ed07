<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Facets } from '../../electron/model/runs.ts';
  import CurrentRun from './CurrentRun.svelte';
  import { history } from './history.svelte.ts';

  const { detectors, operators, tags }: Facets = $props();
  const choices = $derived([
    { field: 'detector', label: 'Detector', options: detectors },
    { field: 'operator', label: 'Operator', options: operators },
    { field: 'tag', label: 'Tag', options: tags },
  ] as const);

  // A choice that no run has any more could not be seen in its list, and would still filter.
  $effect(() => {
    for (const { field, options } of choices)
      if (!options.some(({ value }) => value === history.fields[field])) history.fields[field] = '';
  });
</script>

<search>
  <div class="row">
    <input
      class="grow"
      type="text"
      maxlength="1000"
      aria-label="Search runs"
      placeholder="Search names, notes, tags, series…"
      bind:value={history.fields.text}
    />
    {#each choices as { field, label, options } (field)}
      <select aria-label={label} bind:value={history.fields[field]}>
        <option value="">Any {field}</option>
        {#each options as { value, runs } (value)}<option {value}>{value} ({runs})</option>{/each}
      </select>
    {/each}
    <button
      class="icon quiet"
      aria-label="Clear the filters"
      title="Clear the filters"
      disabled={!history.isFiltered}
      onclick={() => history.clearFilter()}
    >
      <X />
    </button>
  </div>
  <div class="row times">
    <label class="row muted">Saved from <input type="date" bind:value={history.fields.since} /></label>
    <label class="row muted grow">
      to <input type="date" aria-label="Saved until" bind:value={history.fields.until} />
    </label>
    <CurrentRun />
  </div>
</search>

<style>
  search {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding: 8px 14px;
    border-bottom: 1px solid var(--line);
  }

  select {
    width: 128px;
  }

  .times {
    flex-wrap: wrap;
  }

  .times label {
    min-width: fit-content;
  }

  .times :global(input) {
    height: 28px;
    padding: 0 6px;
    border: 1px solid var(--outline);
    border-radius: var(--radius);
    background: var(--surface);
    color: var(--text);
  }
</style>
