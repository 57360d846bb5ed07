<script lang="ts">
  import { isGuess } from '../../electron/model/geometry/detector.ts';
  import { canFlipImage, geometryOf, poniOf, withImageFlipped, type Poni } from '../../electron/model/geometry/poni.ts';
  import type { Recipe } from '../../electron/model/recipe.ts';
  import FileField from '../common/FileField.svelte';
  import Section from '../common/Section.svelte';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { calibrator } from './calibration.svelte.ts';
  import { poniImport } from './poni-import.svelte.ts';

  const { recipe, isFitted }: { recipe: Recipe; isFitted: boolean } = $props();

  const geometry = $derived(recipe.geometry && poniOf(recipe.geometry));
  const orientations = { 1: 'rows and columns flipped', 2: 'rows flipped', 3: 'file order', 4: 'columns flipped' };
  const sources = {
    stated: 'The file states this orientation.',
    assumed: 'The file states no orientation, so this one is assumed.',
    kept: 'The file states no orientation, so this one was assumed when the work was made.',
    found: "The file states no orientation. This one was found from the image's rings.",
    chosen: 'This orientation was chosen here, not read from the file.',
  };

  const use = (poni: Poni): void => workspace.edit({ geometry: geometryOf(poni, recipe.geometry) });

  const flip = (): void => workspace.edit({ geometry: recipe.geometry && withImageFlipped(recipe.geometry) });

  function remove(): void {
    calibrator.discardGeometry();
  }
</script>

<Section title="PONI file">
  <FileField
    noun="PONI"
    file={geometry && !isFitted ? geometry.source : null}
    choose={() => poniImport.choose()}
    {remove}
  />
  {#if poniImport.images.length > 0 && !isFitted}
    <p class="hint">The file describes several images. If the frames are just one of them, say which.</p>
    <div class="row">
      {#each poniImport.images.slice(0, 16) as name (name)}
        <button onclick={() => poniImport.chooseImage(name)}>{name}</button>
      {/each}
    </div>
  {/if}
  {#if !geometry}
    <p class="hint">
      Or take a geometry from pyFAI, Dioptas, NeXus, DIALS, XDS, CrystFEL, FIT2D, GSAS-II, HEXRD or ImageD11.
    </p>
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
      <p class="hint">{sources[geometry.orientationSource]}</p>
      <div class="row">
        {#if recipe.geometry && canFlipImage(recipe.geometry.detector)}
          <button onclick={flip}>Flip rows</button>
        {/if}
        {#if isGuess(geometry.orientationSource)}
          <button onclick={() => use({ ...geometry, orientationSource: 'chosen' })}>Confirm this orientation</button>
        {/if}
      </div>
    {/if}
  {/if}
</Section>
