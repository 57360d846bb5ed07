<script lang="ts">
  import Contrast from '@lucide/svelte/icons/contrast';
  import Expand from '@lucide/svelte/icons/expand';
  import Shrink from '@lucide/svelte/icons/shrink';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { Component } from 'svelte';
  import { isOperation, type MaskOperation, type MaskStep } from '../../electron/model/recipe/mask.ts';
  import IconButton from '../common/IconButton.svelte';
  import Section from '../common/Section.svelte';
  import ShapeFields from './ShapeFields.svelte';
  import { maskTool } from './mask-tool.svelte.ts';
  import { modes } from './modes.ts';

  const operations = {
    grow: { name: 'Grow', icon: Expand },
    shrink: { name: 'Shrink', icon: Shrink },
    invert: { name: 'Invert', icon: Contrast },
  };

  function lookOf(step: MaskStep): { name: string; icon: Component } {
    if (isOperation(step)) return operations[step.kind];
    const kind = step.kind === 'pixels' ? step.drawnAs : step.kind;
    return kind === 'stroke' && step.unmask ? modes.eraser : modes[kind];
  }

  function noteOn(step: MaskStep): string {
    if (step.kind === 'pixels') return step.unmask ? 'unmasks, on the panels' : 'on the panels';
    if (!isOperation(step)) return step.unmask && step.kind !== 'stroke' ? 'unmasks' : '';
    return ['pixels' in step && `${step.pixels} px`, step.scope === 'all' && 'every layer'].filter(Boolean).join(', ');
  }

  /** The keys that act on the chosen shape do so from its row too. */
  function onkeydown(event: KeyboardEvent): void {
    if (!/^(Arrow|Delete|Backspace)/.test(event.key) || event.ctrlKey || event.altKey) return;
    if (maskTool.key(event.key)) event.preventDefault();
  }

  /** With no shape to work on, it can only mean the layers. */
  function operate(kind: MaskOperation['kind']): void {
    const scope = maskTool.steps.every(isOperation) ? 'all' : 'drawn';
    maskTool.add(kind === 'invert' ? { kind, scope } : { kind, pixels: 1, scope });
  }
</script>

<Section title="Shapes">
  <ul>
    {#each maskTool.steps as step, index (index)}
      {const { name, icon: Icon } = $derived(lookOf(step))}
      {const isSelected = $derived(maskTool.selected === index && !maskTool.paints)}
      <li>
        <div class="row tight">
          <button
            class="quiet name"
            aria-pressed={isSelected}
            {onkeydown}
            onclick={() => {
              maskTool.selected = isSelected ? undefined : index;
              maskTool.choose('select');
            }}
          >
            <Icon />{name}
            {index + 1}<span class="hint">{noteOn(step)}</span>
          </button>
          <IconButton label="Delete {name} {index + 1}" icon={Trash} onclick={() => maskTool.remove(index)} />
        </div>
        {#if isSelected}<ShapeFields {step} />{/if}
      </li>
    {:else}
      <li class="hint">None yet. Choose a tool and draw on the image.</li>
    {/each}
  </ul>
  <div class="row operations">
    {#each ['grow', 'shrink', 'invert'] as const as kind (kind)}
      {const { name, icon: Icon } = $derived(operations[kind])}
      <button onclick={() => operate(kind)}><Icon />{name}</button>
    {/each}
  </div>
</Section>

<style>
  ul {
    margin: 0 -6px;
  }

  .hint {
    padding: 0 6px;
  }

  .name {
    flex: 1;
    justify-content: start;
    padding: 0 6px;
  }

  .operations button {
    flex: 1;
  }
</style>
