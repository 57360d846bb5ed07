<script lang="ts">
  import type { Input } from '../../electron/model/input.ts';
  import type { MaskReading } from '../../electron/model/recipe/mask.ts';
  import Section from '../common/Section.svelte';
  import Swatch from '../common/Swatch.svelte';
  import { fileName, formatNumber } from '../common/format.ts';
  import { display } from '../viewer/display.svelte.ts';
  import { layerStyles } from '../viewer/layer-styles.svelte.ts';
  import { workspace, type OpenRecipe } from '../workspace/workspace.svelte.ts';
  import ReadingFields from './ReadingFields.svelte';
  import { isDioptasMask, maskImport } from './mask-import.svelte.ts';

  const { recipe, file, reading }: OpenRecipe & { file: Input; reading: MaskReading } = $props();

  $effect(() => {
    display.preview = { mask: { ...recipe.mask, file, reading } };
    return () => (display.preview = undefined);
  });
  const { opening } = workspace;
  $effect(() => {
    if (workspace.opening !== opening) maskImport.pending = undefined;
  });

  const imported = $derived(display.report?.maskedBy.find(({ layer }) => layer === 'imported')?.pixels);
</script>

<Section title="Import a mask" note={fileName(file)}>
  <p class="hint">The image shows the mask as it would be read. Check that it covers what is bad.</p>
  <ReadingFields {reading} set={(to) => (maskImport.pending = { file, reading: to })} />
  {#if isDioptasMask(file)}
    <p class="hint">Dioptas saves .mask files with their rows flipped, so that flip is suggested.</p>
  {/if}
  {#if display.report}
    <dl>
      <dt><Swatch colour={layerStyles.of('imported').colour} />Pixels that it masks</dt>
      <dd>{formatNumber(imported ?? 0)}</dd>
      <dt>Valid pixels left</dt>
      <dd>{formatNumber(display.report.statistics.valid)}</dd>
    </dl>
  {/if}
  <div class="row">
    <button class="primary" onclick={() => maskImport.accept()}>Use this mask</button>
    <button onclick={() => (maskImport.pending = undefined)}>Cancel</button>
  </div>
</Section>
