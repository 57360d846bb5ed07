<script lang="ts">
  import { newRecipe } from '../../electron/contract/recipe.ts';
  import Section from '../common/Section.svelte';
  import { openRecipe } from '../series/open.ts';
  import { chooseInputs } from '../workspace/choose-input.svelte.ts';

  function open(files: string[]): Promise<void> {
    const recipe = newRecipe(files);
    return openRecipe({ ...recipe, maps: { ...recipe.maps, darks: { ...recipe.maps.darks, files } } });
  }
</script>

<Section title="Maps">
  <p class="hint">Dark, noise, flat and defect maps start from a series of dark frames.</p>
  <button onclick={() => chooseInputs({ title: 'Choose the darks', multiple: true }, open)}>Open darks…</button>
</Section>
