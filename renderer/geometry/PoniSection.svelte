<script lang="ts">
  import { geometryOf, poniOf, withRowsFlipped } from '../../electron/model/geometry/poni.ts';
  import type { Recipe } from '../../electron/model/recipe.ts';
  import { withoutGeometry } from '../../electron/model/results/basis.ts';
  import FileField from '../common/FileField.svelte';
  import Section from '../common/Section.svelte';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { poniImport } from './poni-import.svelte.ts';

  const { recipe, isFitted }: { recipe: Recipe; isFitted: boolean } = $props();

  const geometry = $derived(recipe.geometry && poniOf(recipe.geometry));
  const orientations = { 1: 'rows and columns flipped', 2: 'rows flipped', 3: 'file order', 4: 'columns flipped' };
  const sources = {
    stated: 'The file states this orientation.',
    assumed: 'The file states no orientation, so this one is assumed.',
    chosen: 'This orientation was chosen here, not read from the file.',
  };

  function remove(): void {
    workspace.edit(withoutGeometry(recipe));
  }
</script>

<Section title="PONI file">
  <FileField
    noun="PONI"
    file={geometry && !isFitted ? geometry.source : null}
    choose={() => poniImport.choose()}
    {remove}
  />
  {#if !geometry}
    <p class="hint">Or take a geometry from pyFAI or Dioptas.</p>
  {:else}
    <dl>
      {#if geometry.detector}<dt>Detector</dt>
        <dd>{geometry.detector}</dd>{/if}
      <dt>Orientation</dt>
      <dd>{geometry.orientation}, {orientations[geometry.orientation]}</dd>
    </dl>
    {#if isFitted}
      <div class="row"><button onclick={remove}>Discard the geometry</button></div>
    {:else}
      <div class="row">
        <p class="hint grow">{sources[geometry.orientationSource]}</p>
        <button onclick={() => workspace.edit({ geometry: geometryOf(withRowsFlipped(geometry), recipe.geometry) })}>
          Flip rows
        </button>
      </div>
    {/if}
  {/if}
</Section>
