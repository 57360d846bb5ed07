<script lang="ts">
  import type { Input } from '../../electron/model/input.ts';
  import type { Levels } from '../../electron/model/recipe/maps.ts';
  import NumberField from '../common/NumberField.svelte';
  import FilesField from './FilesField.svelte';
  import LevelTable from './LevelTable.svelte';

  interface Props {
    job: 'dark-current' | 'transfer';
    noun: string;
    levels: Levels;
    set: (levels: Partial<Levels>) => void;
  }
  const { job, noun, levels, set }: Props = $props();

  /** As people count, so that 5 s comes before 20 s. */
  const byName = (a: Input, b: Input): number => a.file.localeCompare(b.file, 'en', { numeric: true });
  /** The exposures that were typed belong to the levels as they were cut. */
  const cut = (framesEach: number | null): void => set({ framesEach, exposures: [] });
</script>

<FilesField
  label="Levels"
  {noun}
  files={levels.files}
  isSeries
  set={(files) => set({ files: files.toSorted(byName), framesEach: null, exposures: [] })}
/>
{#if levels.files.length > 0}
  <LevelTable {job} {levels} {set} />
  <label class="row muted">
    <input type="checkbox" bind:checked={() => levels.framesEach !== null, (on) => cut(on ? 2 : null)} />
    One series, cut into levels
  </label>
  {#if levels.framesEach !== null}
    <NumberField label="Each level" unit="frames" whole least={1} value={levels.framesEach} set={cut} />
  {/if}
{/if}
