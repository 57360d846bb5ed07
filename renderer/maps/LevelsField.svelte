<script lang="ts">
  import type { Levels } from '../../electron/model/recipe/maps.ts';
  import { readTypedNumber } from '../../electron/model/text/decimal.ts';
  import NumberField from '../common/NumberField.svelte';
  import FilesField from './FilesField.svelte';
  import TextField from './TextField.svelte';

  interface Props {
    noun: string;
    levels: Levels;
    set: (levels: Partial<Levels>) => void;
  }
  const { noun, levels, set }: Props = $props();

  /** Spaces part the numbers, because a comma may be a decimal one. */
  function readSeconds(text: string): number[] | undefined {
    const typed = text
      .split(/,?\s+|;/)
      .filter(Boolean)
      .map((item) => readTypedNumber(item, { least: 0 }));
    return typed.every((item) => 'value' in item) ? typed.map(({ value }) => value) : undefined;
  }
</script>

<FilesField
  label="Levels"
  {noun}
  files={levels.files}
  isSeries
  set={(files) => set({ files, framesEach: null, exposures: [] })}
/>
{#if levels.files.length > 0}
  <TextField
    label="Exposures (s)"
    placeholder="from the headers"
    value={levels.exposures.join(' ')}
    read={readSeconds}
    advice="Write one time for each level, with spaces between them."
    set={(exposures) => set({ exposures })}
  />
  <label class="row muted">
    <input
      type="checkbox"
      bind:checked={() => levels.framesEach !== null, (on) => set({ framesEach: on ? 2 : null })}
    />
    One series, cut into levels
  </label>
  {#if levels.framesEach !== null}
    <NumberField
      label="Each level"
      unit="frames"
      whole
      least={1}
      value={levels.framesEach}
      set={(framesEach) => set({ framesEach })}
    />
  {/if}
{/if}
