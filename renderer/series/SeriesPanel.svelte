<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { flagStyles } from '../../electron/model/mask/pixel.ts';
  import { listed } from '../../electron/model/text/words.ts';
  import NoticeList from '../common/NoticeList.svelte';
  import Section from '../common/Section.svelte';
  import Swatch from '../common/Swatch.svelte';
  import { counted, formatNumber } from '../common/format.ts';
  import { display } from '../viewer/display.svelte.ts';
  import type { OpenRecipe } from '../workspace/workspace.svelte.ts';
  import DetectorSection from './DetectorSection.svelte';
  import HeaderValues from './HeaderValues.svelte';
  import PanelsSection from './PanelsSection.svelte';
  import RangeSection from './RangeSection.svelte';
  import ReadingSection from './ReadingSection.svelte';
  import { chooseFolder, chooseFrames, clearWork, hasEdits } from './open.ts';
  import { following } from './upkeep.svelte.ts';

  const { series, recipe }: OpenRecipe = $props();

  const classes = ['masked', 'error', 'saturated'] as const;
  const shown = $derived(display.report);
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
    <dt>Shape</dt>
    <dd>{counted(series.rows, 'row')} × {counted(series.columns, 'column')}</dd>
    <dt>Type</dt>
    <dd>{series.dtype}, {series.format}</dd>
    {#if series.history?.applied.length}
      <dt>Applied already</dt>
      <dd>{listed(series.history.applied)}</dd>
    {/if}
  </dl>
  <label class="row">
    <span class="grow muted">Follow new frames</span>
    <input type="checkbox" role="switch" bind:checked={following.isOn} />
  </label>
  {#if following.isOn && following.problem}<p class="hint wrap">Waiting. {following.problem}</p>{/if}
  {#if hasEdits(recipe)}
    <button onclick={clearWork}> Clear mask, geometry and corrections </button>
  {/if}
</Section>
<NoticeList notices={series.notices} />
<ReadingSection {series} {recipe} />
{#key series.name}<PanelsSection {series} {recipe} />{/key}
{#key series.name}<DetectorSection {series} {recipe} />{/key}
{#if series.frames > 1}<RangeSection {series} {recipe} />{/if}

{#if shown}
  {const { statistics, rules } = $derived(shown)}
  <Section title="Raw counts of frame {shown.frame}">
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

  .wrap,
  details p {
    margin-top: 4px;
    overflow-wrap: anywhere;
  }
</style>
