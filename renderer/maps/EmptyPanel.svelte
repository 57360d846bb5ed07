<script lang="ts">
  import type { Input } from '../../electron/model/input.ts';
  import { newRecipe } from '../../electron/model/recipe.ts';
  import { workOf } from '../../electron/model/results/work.ts';
  import Section from '../common/Section.svelte';
  import { openWork } from '../series/open.ts';
  import { chooseInputs } from '../workspace/choose-input.svelte.ts';

  function open(files: Input[]): Promise<void> {
    const recipe = newRecipe(files);
    return openWork(workOf({ ...recipe, maps: { ...recipe.maps, darks: { ...recipe.maps.darks, files } } }));
  }
</script>

<Section title="Maps">
  <p class="hint">Dark, noise, flat and defect maps start from a series of dark frames.</p>
  <button onclick={() => chooseInputs({ title: 'Choose the darks', multiple: true }, open)}>Open darks…</button>
</Section>
