<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { flagStyles } from '../../electron/contract/pixel.ts';
  import { newRecipe } from '../../electron/contract/recipe.ts';
  import { counted, formatNumber } from '../common/format.ts';
  import Section from '../common/Section.svelte';
  import Swatch from '../common/Swatch.svelte';
  import Warnings from '../common/Warnings.svelte';
  import { display } from '../viewer/display.svelte.ts';
  import { workspace, type Work } from '../workspace/workspace.svelte.ts';
  import HeaderValues from './HeaderValues.svelte';
  import { chooseFolder, chooseFrames, hasEdits } from './open.ts';

  const { series, recipe }: Work = $props();

  const classes = ['masked', 'error', 'saturated'] as const;
  const shown = $derived(display.picture.answer);
  const range = $derived(recipe.series.frames);
</script>

<Section title="Frames">
  <div class="row">
    <button onclick={chooseFrames}><FolderOpen /> Open frames…</button>
    <button onclick={chooseFolder}>Open a folder…</button>
  </div>
  <dl>
    <dt>Frames</dt>
    <dd>
      {formatNumber(series.frames)}{series.missingFrames.length > 0
        ? `, ${series.missingFrames.length} without data`
        : ''}
    </dd>
    {#if range}<dt>Exported</dt>
      <dd>frames {range.start} to {(range.end ?? series.frames) - 1}</dd>{/if}
    <dt>Shape</dt>
    <dd>{counted(series.rows, 'row')} × {counted(series.columns, 'column')}</dd>
    <dt>Type</dt>
    <dd>{series.dtype}</dd>
  </dl>
  {#if hasEdits(recipe)}
    <button onclick={() => workspace.edit(newRecipe(recipe.series.files))}>Clear mask, geometry and corrections</button>
  {/if}
</Section>
<Warnings warnings={series.warnings} />

{#if shown}
  {const { statistics, rules } = $derived(shown.result.report)}
  <Section title="Raw counts of frame {shown.request.frame}">
    <dl>
      <dt>Valid pixels</dt>
      <dd>{formatNumber(statistics.valid)}</dd>
      {#if statistics.min !== null && statistics.max !== null}
        <dt>Range</dt>
        <dd>{formatNumber(statistics.min)} to {formatNumber(statistics.max)} ADU</dd>
        <dt>Mean</dt>
        <dd>{formatNumber(Number(statistics.sum) / statistics.valid)} ADU</dd>
      {/if}
      {#each classes as name (name)}
        <dt><Swatch colour={flagStyles[name].colour} />{flagStyles[name].label}</dt>
        <dd>{formatNumber(statistics[name])}</dd>
      {/each}
    </dl>
    <details>
      <summary class="hint">The rules in force</summary>
      {#each classes as name (name)}
        <p class="hint"><strong>{flagStyles[name].label}:</strong> {rules[name].join('; ') || 'none'}.</p>
      {/each}
    </details>
  </Section>
{/if}

<Section title="From the header, unconfirmed"><HeaderValues header={series.header} /></Section>

<style>
  summary {
    cursor: pointer;
  }

  details p {
    margin-top: 4px;
    overflow-wrap: anywhere;
  }
</style>
