<script lang="ts">
  import { withReadOptions, type ReadOptions } from '../../electron/model/input.ts';
  import Section from '../common/Section.svelte';
  import type { OpenRecipe } from '../workspace/workspace.svelte.ts';
  import Choice from './Choice.svelte';
  import { changeSeries } from './open.ts';

  const { series, recipe }: OpenRecipe = $props();

  const options = $derived(recipe.series.files[0]?.read ?? {});
  const change = (changed: ReadOptions): void =>
    void changeSeries({ files: recipe.series.files.map((input) => withReadOptions(input, changed)), frames: null });
</script>

{#if series.samples ?? series.channels}
  <Section title={series.channels ? 'Channel' : 'Component'}>
    {#if series.channels}
      <Choice
        label="Read"
        value={String(series.channel ?? options.channel ?? 'all')}
        options={[
          ...series.channels.map((name, index): [string, string] => [String(index), name]),
          ['all', 'All, in turn'],
          ['panels', 'All, as the panels of one frame'],
        ]}
        set={(value) => change({ channel: value === 'all' || value === 'panels' ? value : Number(value) })}
      />
    {/if}
    {#if (series.samples ?? 0) > 2}
      <Choice
        label="Colour"
        value={options.component ?? 'red'}
        options={[
          ['red', 'Red'],
          ['green', 'Green'],
          ['blue', 'Blue'],
        ]}
        set={(component) => change({ component })}
      />
    {/if}
    {#if series.samples}
      <Choice
        label="Levels"
        value={options.levels ?? 'raw'}
        options={[
          ['raw', 'Raw, 0 to 255'],
          ['shifted', 'Shifted, −128 to 127'],
          ['centred', 'Centred, −0.5 to 0.5'],
        ]}
        set={(levels) => change({ levels })}
      />
    {/if}
  </Section>
{/if}

{#if series.hasEmptyFrames ?? options.empty}
  <Section title="Empty frames">
    <Choice
      label="Take as"
      value={options.empty ?? 'missing'}
      options={[
        ['missing', 'Never written'],
        ['data', 'Frames without counts'],
      ]}
      set={(empty) => change({ empty })}
    />
  </Section>
{/if}
