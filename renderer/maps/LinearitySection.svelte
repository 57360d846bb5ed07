<script lang="ts">
  import type { Recipe } from '../../electron/model/recipe.ts';
  import NumberField from '../common/NumberField.svelte';
  import Section from '../common/Section.svelte';
  import { display } from '../viewer/display.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';

  const { recipe }: { recipe: Recipe } = $props();
  const { linearity } = $derived(recipe);
  const units = ['1/ADU', '1/ADU²', '1/ADU³'];
  const coefficients = $derived(units.map((_, i) => linearity.coefficients[i] ?? 0));

  function set(change: Partial<Recipe['linearity']>, control?: string): void {
    workspace.edit({ linearity: { ...linearity, ...change } }, control);
    display.showCorrections();
  }
</script>

<Section title="Linearity" toggle={{ on: linearity.enabled, set: (enabled) => set({ enabled }) }}>
  {#if linearity.enabled}
    <p class="hint">
      After the dark, s becomes s·(1 + c0·s + c1·s² + c2·s³). The Maps step measures it by photon transfer.
    </p>
    {#each coefficients as value, i (i)}
      <NumberField
        label="c{i}"
        unit={units[i]}
        {value}
        set={(typed) => set({ coefficients: coefficients.with(i, typed) }, `linearity ${i}`)}
      />
    {/each}
  {/if}
</Section>
