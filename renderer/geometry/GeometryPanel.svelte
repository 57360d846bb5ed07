<script lang="ts">
  import { withRowsFlipped, type Geometry, type Recipe } from '../../electron/contract/recipe.ts';
  import FileField from '../common/FileField.svelte';
  import { degrees, formatNumber } from '../common/format.ts';
  import Section from '../common/Section.svelte';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import OrientationChoice from './OrientationChoice.svelte';
  import { poniImport } from './poni-import.svelte.ts';

  const { recipe }: { recipe: Recipe } = $props();

  const isAsking = $derived(poniImport.candidates.length > 0);
  const geometry = $derived(poniImport.candidates[poniImport.previewed] ?? recipe.geometry);

  const orientations = { 1: 'rows and columns flipped', 2: 'rows flipped', 3: 'file order', 4: 'columns flipped' };
  const sources = {
    stated: 'The file states this orientation.',
    assumed: 'The file states no orientation, so this one is assumed.',
    chosen: 'This orientation was chosen here, not read from the file.',
  };

  function valuesOf(g: Geometry): string[][] {
    const millimetres = (metres: number): string => `${formatNumber(metres * 1e3, 7)} mm`;
    const angle = (radians: number): string => `${formatNumber(degrees(radians), 5)}°`;
    const sensor =
      g.sensor && `${g.sensor.material}${g.sensor.thickness ? `, ${millimetres(g.sensor.thickness)}` : ''}`;
    return [
      ['Distance', millimetres(g.distance)],
      ['PONI 1 (rows)', millimetres(g.poni1)],
      ['PONI 2 (columns)', millimetres(g.poni2)],
      ['Rotation 1', angle(g.rot1)],
      ['Rotation 2', angle(g.rot2)],
      ['Rotation 3', angle(g.rot3)],
      ['Wavelength', g.wavelength ? `${formatNumber(g.wavelength * 1e10, 7)} Å` : 'not given'],
      ['Pixel size', `${formatNumber(g.pixel1 * 1e6, 6)} × ${formatNumber(g.pixel2 * 1e6, 6)} µm`],
      ...(g.detector ? [['Detector', g.detector]] : []),
      ...(sensor ? [['Sensor', sensor]] : []),
      ...(g.parallax ? [['Parallax', 'exported, not applied here']] : []),
      ['Orientation', `${g.orientation}, ${orientations[g.orientation]}`],
    ];
  }

  function remove(): void {
    workspace.edit({
      geometry: null,
      solidAngle: { ...recipe.solidAngle, enabled: false },
      polarization: { ...recipe.polarization, enabled: false },
    });
  }
</script>

{#if isAsking}
  <OrientationChoice />
{:else}
  <Section title="PONI file">
    <FileField noun="PONI" file={recipe.geometry?.source ?? null} choose={() => poniImport.choose()} {remove} />
    <p class="hint">
      {geometry
        ? "The cross marks the beam. Dashed rings of constant 2θ are drawn where the image's strongest should lie."
        : 'A geometry from pyFAI or Dioptas gives each pixel its 2θ, solid angle and polarization.'}
    </p>
  </Section>
{/if}

{#if geometry}
  <Section title="Parameters">
    <dl>
      {#each valuesOf(geometry) as [name, value] (name)}<dt>{name}</dt>
        <dd>{value}</dd>{/each}
    </dl>
    {#if !isAsking}
      <div class="row">
        <p class="hint grow">{sources[geometry.orientationSource]}</p>
        <button onclick={() => workspace.edit({ geometry: withRowsFlipped(geometry) })}>Flip rows</button>
      </div>
    {/if}
  </Section>
{/if}
