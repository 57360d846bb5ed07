<script lang="ts">
  import type { Recipe } from '../../electron/model/recipe.ts';
  import NumberField from '../common/NumberField.svelte';
  import Section from '../common/Section.svelte';
  import NoticeList from '../common/NoticeList.svelte';
  import ViewMapButton from '../viewer/ViewMapButton.svelte';
  import { display } from '../viewer/display.svelte.ts';
  import InvalidPixels from './InvalidPixels.svelte';
  import { mapsNamed } from './correction-maps.ts';
  import { tune } from './edit.ts';

  const { recipe }: { recipe: Recipe } = $props();
  const { noise } = $derived(recipe);
  const maps = $derived(display.report?.maps.flatMap(mapsNamed) ?? []);
</script>

<InvalidPixels {recipe} />

<Section title="Variance" folded note={noise.model === 'pyfai' ? 'as pyFAI' : 'Poisson'}>
  <select aria-label="Error model" bind:value={() => noise.model, (model) => tune('noise', 'model', model)}>
    <option value="poisson">Poisson, of raw − dark</option>
    <option value="pyfai">As pyFAI: of max(raw, 1)</option>
  </select>
  <NumberField label="Gain" unit="ADU/ph" least={0} value={noise.gain} set={(value) => tune('noise', 'gain', value)} />
  <NumberField
    label="Read noise"
    unit="ADU"
    least={0}
    value={noise.readNoise}
    set={(value) => tune('noise', 'readNoise', value)}
  />
</Section>

{#if maps.length > 0}
  <Section title="Maps in use" folded note={String(maps.length)}>
    <ul>
      {#each maps as map (map.title)}
        <li class="row"><span class="grow">{map.title}</span><ViewMapButton {...map} /></li>
      {/each}
    </ul>
  </Section>
{/if}

<div class="warnings"><NoticeList notices={display.report?.notices} /></div>

<style>
  /* At the foot, so that a warning does not move the switch that caused it. */
  .warnings {
    position: sticky;
    bottom: 0;
    max-height: 30vh;
    overflow-y: auto;
  }
</style>
