<script lang="ts">
  import { untrack } from 'svelte';
  import type { Recipe } from '../../electron/model/recipe.ts';
  import Section from '../common/Section.svelte';
  import Swatch from '../common/Swatch.svelte';
  import { fileName, formatNumber } from '../common/format.ts';
  import { display } from '../viewer/display.svelte.ts';
  import { layerStyles } from '../viewer/layer-styles.svelte.ts';
  import ReadingFields from './ReadingFields.svelte';
  import { maskImport, withImport, type PendingMask } from './mask-import.svelte.ts';

  const { recipe, pending }: { recipe: Recipe; pending: PendingMask } = $props();
  const { file, reading } = $derived(pending);
  const { mask, layer } = $derived(withImport(recipe.mask, pending));

  $effect(() => {
    display.preview = { mask };
    untrack(() => (layerStyles.hidden = layerStyles.hidden.filter((hidden) => hidden !== layer)));
    return () => (display.preview = undefined);
  });

  const imported = $derived(display.report?.maskedBy.find((count) => count.layer === layer)?.pixels);
  const said = $derived([
    ...maskImport.decided,
    ...(reading.flipRows === null ? (display.report?.notices ?? []) : []).filter(
      ({ setting }) => setting === 'maskRows',
    ),
    ...(display.report?.notices ?? []).filter(({ code, file: about }) => about === file.file && code !== 'mask-rows'),
  ]);
</script>

<Section title="Import a mask" note={fileName(file)}>
  <p class="hint">The image shows the mask as it would be read. Check that it covers what is bad.</p>
  {#each said as notice (notice.text)}
    <p class={notice.severity === 'note' ? 'hint' : 'open'}>This file {notice.text}</p>
  {/each}
  {#if reading.flipRows === null && layer !== 'imported'}
    <p class="open">Nothing tells which way its rows run. They are shown as they are stored.</p>
  {/if}
  <ReadingFields {reading} set={(to) => maskImport.read(to)} />
  {#if display.report}
    <dl>
      <dt><Swatch colour={layerStyles.of(layer).colour} />Pixels that it masks</dt>
      <dd>{formatNumber(imported ?? 0)}</dd>
      <dt>Valid pixels left</dt>
      <dd>{formatNumber(display.report.statistics.valid)}</dd>
    </dl>
  {/if}
  <div class="row">
    <button class="primary" disabled={reading.flipRows === null} onclick={() => maskImport.accept()}>
      Use this mask
    </button>
    <button onclick={() => maskImport.cancel()}>Cancel</button>
  </div>
</Section>

<style>
  .open {
    color: var(--warning);
    font-size: 12px;
  }
</style>
