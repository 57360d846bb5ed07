<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import SquareDashed from '@lucide/svelte/icons/square-dashed';
  import { largestGrowth } from '../../electron/model/recipe/mask.ts';
  import IconButton from '../common/IconButton.svelte';
  import NumberField from '../common/NumberField.svelte';
  import Section from '../common/Section.svelte';
  import { beamstop } from './beamstop.svelte.ts';
  import { maskTool, widestBrush } from './mask-tool.svelte.ts';
  import { modes, type Mode } from './modes.ts';

  const { mode: chosen } = $derived(maskTool);
</script>

<Section title="Draw">
  <div class="tools" role="group" aria-label="Tool">
    {#each Object.keys(modes) as Mode[] as mode (mode)}
      {const { name, key, icon: Icon } = $derived(modes[mode])}
      <button
        class="quiet"
        title="{name} ({key.toUpperCase()})"
        aria-pressed={chosen === mode}
        onclick={() => maskTool.choose(mode)}
      >
        <Icon />{name}
      </button>
    {/each}
    <button
      class="quiet unmask"
      title="New shapes unmask what they cover (U)"
      aria-pressed={maskTool.unmasks}
      onclick={() => (maskTool.unmasks = !maskTool.unmasks)}
    >
      <SquareDashed />Unmask
    </button>
  </div>
  <div class="row guidance">
    <p class="hint grow">{modes[chosen].hint}</p>
    {#if chosen !== 'select'}
      <IconButton label="Add one at the centre of the view" icon={Plus} onclick={() => maskTool.addAtCentre()} />
    {/if}
  </div>
  {#if maskTool.paints || chosen === 'line'}
    <NumberField
      label="Tool width"
      unit="px"
      least={0.1}
      most={widestBrush}
      value={maskTool.width}
      set={(value) => (maskTool.width = value)}
    />
  {:else if chosen === 'beamstop'}
    <NumberField
      label="Fill level"
      unit="%"
      least={1}
      most={99}
      value={beamstop.percent}
      set={(percent) => beamstop.tune({ percent })}
    />
    <NumberField
      label="Margin"
      unit="px"
      whole
      least={0}
      most={largestGrowth}
      value={beamstop.margin}
      set={(margin) => beamstop.tune({ margin })}
    />
  {/if}
</Section>

<style>
  .tools {
    display: grid;
    grid-template-columns: repeat(5, 1fr);
    gap: 2px;
    margin: 0 -6px;
  }

  .tools button {
    flex-direction: column;
    gap: 2px;
    height: 44px;
    padding: 0;
    font-size: 11px;
  }

  .tools .unmask[aria-pressed='true']:enabled {
    background: var(--warning-wash);
    color: var(--warning);
  }

  .guidance {
    min-height: 35px;
  }
</style>
