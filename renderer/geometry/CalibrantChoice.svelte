<script lang="ts">
  import { linesOf } from '../../electron/model/calibrants/calibrants.ts';
  import { describePhase } from '../../electron/model/calibrants/describe.ts';
  import { mixtureOf, partsOf } from '../../electron/model/calibrants/mixture.ts';
  import { toFailure } from '../../electron/model/errors.ts';
  import {
    mostParts,
    symmetries,
    type Calibrant,
    type Cell,
    type Phase,
  } from '../../electron/model/recipe/calibrant.ts';
  import NumberField from '../common/NumberField.svelte';
  import { calibrator } from './calibration.svelte.ts';
  import PhaseSelect from './PhaseSelect.svelte';

  const { calibrant }: { calibrant: Calibrant | null } = $props();

  const parts = $derived(calibrant ? partsOf(calibrant) : []);
  const first = $derived(parts[0]);
  /** The further parts, and a place for one more. */
  const others = $derived([...parts, undefined].slice(1, mostParts));

  /** A cell on its way to a valid one stays here, and out of the recipe. */
  let draft = $state.raw<{ cell: Cell; problem: string; over: Calibrant | null }>();
  const pending = $derived(draft?.over === calibrant ? draft : undefined);
  const cell = $derived(pending?.cell ?? (first?.kind === 'cell' ? first.cell : undefined));

  /** Picks and excluded rings name lines, which mean something else for another calibrant. */
  const replace = (index: number, ...chosen: Phase[]): void =>
    calibrator.edit({ calibrant: mixtureOf(parts.toSpliced(index, 1, ...chosen)), picks: [], excludedLines: [] });

  function useCell(edited: Cell): void {
    const chosen = { kind: 'cell', name: 'your cell', cell: edited } as const;
    try {
      linesOf(chosen);
      calibrator.edit({ calibrant: mixtureOf(parts.with(0, chosen)) }, 'cell');
    } catch (error) {
      draft = { cell: edited, problem: toFailure(error).message, over: calibrant };
    }
  }

  const recognise = (): void => calibrator.edit({ calibrant: null, picks: [], excludedLines: [] });
</script>

{#snippet description(phase: Phase | undefined)}
  {#if phase && describePhase(phase)}<p class="hint">{describePhase(phase)}</p>{/if}
{/snippet}

<PhaseSelect label="Calibrant" phase={first} use={(chosen) => replace(0, chosen)} {recognise} />
{@render description(first)}

{#if cell}
  {#each [['edges', ['a', 'b', 'c'], 'Å', 1, 1000], ['angles', ['α', 'β', 'γ'], '°', 1, 179]] as const as [key, names, unit, least, most] (key)}
    <div class="row tight">
      <span class="grow hint">{names.join(' ')} ({unit})</span>
      {#each names as label, index (label)}
        <NumberField
          bare
          {label}
          {unit}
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

{#each others as phase, index (index)}
  <PhaseSelect
    label={index === 0 ? 'Mixed with' : `Part ${index + 2}`}
    {phase}
    use={(chosen) => replace(index + 1, chosen)}
    remove={() => replace(index + 1)}
  />
  {@render description(phase)}
{/each}

<style>
  select {
    width: 172px;
  }

  p[role='alert'] {
    color: var(--danger);
  }
</style>
