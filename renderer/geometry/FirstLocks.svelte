<script lang="ts">
  import type { Recipe } from '../../electron/model/recipe.ts';
  import Section from '../common/Section.svelte';
  import { calibrator } from './calibration.svelte.ts';
  import { locksOf } from './given.ts';

  const { recipe }: { recipe: Recipe } = $props();

  const locks = $derived(locksOf(recipe));
  const choices = [
    ['wavelength', 'Hold the wavelength'],
    ['distance', 'Hold the distance at its rough value'],
    ['rot1', 'Hold Rotation 1 at 0°'],
    ['rot2', 'Hold Rotation 2 at 0°'],
  ] as const;
</script>

<Section title="Locks" folded note={locks.length > 0 ? `${locks.length} held` : 'none'}>
  {#each choices as [name, label] (name)}
    <label class="row">
      <input
        type="checkbox"
        disabled={name === 'distance' && recipe.calibration.roughDistance === null}
        bind:checked={() => locks.includes(name), () => calibrator.toggleLock(name)}
      />
      {label}
    </label>
  {/each}
  <p class="hint">Once there is a geometry, each of its values has a lock.</p>
</Section>
