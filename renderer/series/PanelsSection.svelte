<script lang="ts">
  import { mostPanelFiles, withReadOptions } from '../../electron/model/input.ts';
  import { listed } from '../../electron/model/text/words.ts';
  import NumberField from '../common/NumberField.svelte';
  import Section from '../common/Section.svelte';
  import type { OpenRecipe } from '../workspace/workspace.svelte.ts';
  import { changeSeries } from './open.ts';

  const { series, recipe }: OpenRecipe = $props();

  const inUse = $derived(series.header.panels?.isOneFile ? 1 : (series.parts ?? 1));
  // Read only on request, since a count that is half typed would not fit the files.
  let panels = $derived(inUse);
  const read = (): Promise<boolean> =>
    changeSeries({
      files: recipe.series.files.map((input) => withReadOptions(input, { panels })),
      ...{ frames: null, detector: undefined },
    });
</script>

{#if !series.history && recipe.series.files[0]?.read?.channel !== 'panels'}
  <Section title="Panels">
    <NumberField
      label="Files in a frame"
      value={panels}
      least={1}
      most={mostPanelFiles}
      whole
      set={(n) => (panels = n)}
    />
    {#if panels !== inUse}
      <button onclick={read}>{panels > 1 ? `Read as ${panels} panels` : 'Read as whole frames'}</button>
    {:else if series.header.panels}
      <p class="hint">From the top of the array: {listed(series.header.panels.names)}.</p>
    {:else}
      <p class="hint">Raise this for a detector that writes a file for each panel.</p>
    {/if}
  </Section>
{/if}
