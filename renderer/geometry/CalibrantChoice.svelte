<script lang="ts">
  import { linesOf } from '../../electron/model/calibrants/calibrants.ts';
  import { toFailure } from '../../electron/model/errors.ts';
  import {
    knownCalibrants,
    symmetries,
    type Calibrant,
    type Cell,
    type KnownCalibrant,
  } from '../../electron/model/recipe/calibrant.ts';
  import { api } from '../bridge/api.ts';
  import NumberField from '../common/NumberField.svelte';
  import { chooseInput } from '../workspace/choose-input.svelte.ts';
  import { calibrator } from './calibration.svelte.ts';

  const { calibrant }: { calibrant: Calibrant | null } = $props();

  /** A cell on its way to a valid one stays here, and out of the recipe. */
  let draft = $state.raw<{ cell: Cell; problem: string; over: Calibrant | null }>();
  const pending = $derived(draft?.over === calibrant ? draft : undefined);
  const cell = $derived(pending?.cell ?? (calibrant?.kind === 'cell' ? calibrant.cell : undefined));
  const selected = $derived(calibrant?.kind === 'known' ? calibrant.name : (calibrant?.kind ?? ''));

  /** Picks and excluded rings name lines, which mean something else for another calibrant. */
  const use = (chosen: Calibrant): void => calibrator.edit({ calibrant: chosen, picks: [], excludedLines: [] });

  function useCell(edited: Cell): void {
    const chosen = { kind: 'cell', name: 'your cell', cell: edited } as const;
    try {
      linesOf(chosen);
      calibrator.edit({ calibrant: chosen }, 'cell');
    } catch (error) {
      draft = { cell: edited, problem: toFailure(error).message, over: calibrant };
    }
  }

  function choose(select: HTMLSelectElement): void {
    const { value } = select;
    select.value = selected;
    if (value === 'cell')
      use({ kind: 'cell', name: 'your cell', cell: { edges: [4, 4, 4], angles: [90, 90, 90], symmetry: 'P' } });
    else if (value !== 'file') use({ kind: 'known', name: value as KnownCalibrant });
    else
      void chooseInput({ title: 'A list of spacings', extensions: ['D', 'd', 'txt'] }, async ({ file }) =>
        use(await api.readLineList(file)),
      );
  }
</script>

<label class="row">
  <span class="grow muted">Calibrant</span>
  <select value={selected} onchange={({ currentTarget }) => choose(currentTarget)}>
    {#if !calibrant}<option value="" disabled>Choose…</option>{/if}
    {#each Object.entries(knownCalibrants) as [name, title] (name)}<option value={name}>{title}</option>{/each}
    {#if calibrant?.kind === 'list'}<option value="list">{calibrant.name}</option>{/if}
    <option value="cell">Your own cell</option>
    <option value="file">From a .D file…</option>
  </select>
</label>

{#if cell}
  {#each [['edges', ['a', 'b', 'c'], 'Å', 1, 1000], ['angles', ['α', 'β', 'γ'], '°', 1, 179]] as const as [key, names, unit, least, most] (key)}
    <div class="row tight">
      <span class="grow hint">{names.join(' ')} ({unit})</span>
      {#each names as label, index (label)}
        <NumberField
          bare
          {label}
          {least}
          {most}
          value={cell[key][index]}
          set={(value) => useCell({ ...cell, [key]: cell[key].with(index, value) })}
        />
      {/each}
    </div>
  {/each}
  <label class="row">
    <span class="grow muted">Symmetry</span>
    <select bind:value={() => cell.symmetry, (symmetry) => useCell({ ...cell, symmetry })}>
      {#each symmetries as symmetry (symmetry)}<option>{symmetry}</option>{/each}
    </select>
  </label>
  {#if pending}<p role="alert" class="hint">{pending.problem} The last valid cell stays in use.</p>{/if}
{/if}

<style>
  select {
    width: 172px;
  }

  p {
    color: var(--danger);
  }
</style>
