<script lang="ts">
  import Circle from '@lucide/svelte/icons/circle';
  import MousePointer from '@lucide/svelte/icons/mouse-pointer-2';
  import Pentagon from '@lucide/svelte/icons/pentagon';
  import Square from '@lucide/svelte/icons/square';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { maskLayerStyles, type MaskLayerName } from '../../electron/contract/pixel.ts';
  import type { Recipe } from '../../electron/contract/recipe.ts';
  import FileField from '../common/FileField.svelte';
  import { formatNumber } from '../common/format.ts';
  import Section from '../common/Section.svelte';
  import Swatch from '../common/Swatch.svelte';
  import { display } from '../viewer/display.svelte.ts';
  import { chooseInput } from '../workspace/choose-input.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { maskTool, type Mode } from './mask-tool.svelte.ts';
  import MaskErrors from './MaskErrors.svelte';
  import ShapeFields from './ShapeFields.svelte';

  const { recipe }: { recipe: Recipe } = $props();

  const modes = {
    select: {
      name: 'Select',
      icon: MousePointer,
      hint: 'Drag a shape to move it, or its corners to reshape it. Drag elsewhere to pan.',
    },
    rectangle: {
      name: 'Rectangle',
      icon: Square,
      hint: 'Drag from corner to corner. Shift makes a square; the right button pans.',
    },
    ellipse: {
      name: 'Ellipse',
      icon: Circle,
      hint: 'Drag out the box around it. Shift makes a circle; the right button pans.',
    },
    polygon: {
      name: 'Polygon',
      icon: Pentagon,
      hint: 'Click each corner, then double-click or press Enter. Escape starts again.',
    },
  } satisfies Record<Mode, unknown>;
  const layers = Object.keys(maskLayerStyles) as MaskLayerName[];

  const importMask = (): Promise<void> =>
    chooseInput('mask', (file) => workspace.editIfUsable(({ mask }) => ({ mask: { ...mask, file } })));
</script>

<Section title="Draw">
  <div class="tools" role="group" aria-label="Tool">
    {#each Object.keys(modes) as Mode[] as mode (mode)}
      {const { name, icon: Icon } = $derived(modes[mode])}
      <button aria-pressed={maskTool.mode === mode} onclick={() => maskTool.choose(mode)}><Icon />{name}</button>
    {/each}
  </div>
  <p class="hint">{modes[maskTool.mode].hint}</p>
  {#if maskTool.mode !== 'select'}
    <button onclick={() => maskTool.addAtCentre()}>Add one at the centre of the view</button>
  {/if}
</Section>

<Section title="Masked pixels">
  {#if display.report}
    {const { maskedBy, statistics } = $derived(display.report)}
    <dl>
      {#each layers.filter((layer) => layer === 'drawn' || maskedBy[layer] > 0) as layer (layer)}
        <dt><Swatch colour={maskLayerStyles[layer].colour} />{maskLayerStyles[layer].label}</dt>
        <dd>{formatNumber(maskedBy[layer])}</dd>
      {/each}
      <dt>Together</dt>
      <dd><strong>{formatNumber(statistics.masked)}</strong></dd>
    </dl>
  {/if}
  <MaskErrors {recipe} />
</Section>

<Section title="Shapes">
  <ul>
    {#each recipe.mask.shapes as shape, index (index)}
      {const name = $derived(`${modes[shape.kind].name} ${index + 1}`)}
      {const Icon = $derived(modes[shape.kind].icon)}
      {const isSelected = $derived(maskTool.selected === index)}
      <li>
        <div class="row">
          <button
            class="quiet name"
            aria-pressed={isSelected}
            onclick={() => (maskTool.selected = isSelected ? undefined : index)}
          >
            <Icon />{name}
          </button>
          <button class="icon quiet" aria-label="Delete {name}" title="Delete" onclick={() => maskTool.remove(index)}>
            <Trash />
          </button>
        </div>
        {#if isSelected}<ShapeFields {shape} />{/if}
      </li>
    {:else}
      <li class="hint">None yet. Choose a tool and draw on the image.</li>
    {/each}
  </ul>
</Section>

<Section title="Mask file">
  <FileField
    noun="mask"
    file={recipe.mask.file}
    choose={importMask}
    remove={() => workspace.edit({ mask: { ...recipe.mask, file: null } })}
  />
  <p class="hint">Nonzero is bad. Rows are taken in file order, never flipped.</p>
</Section>

<style>
  .tools {
    display: grid;
    grid-template-columns: repeat(4, 1fr);
    gap: 4px;
  }

  .tools button {
    flex-direction: column;
    gap: 2px;
    height: 48px;
    padding: 0;
    font-size: 12px;
  }

  .name {
    flex: 1;
    justify-content: start;
  }
</style>
