<script lang="ts">
  import type { Parameter } from '../../electron/model/geometry/geometry.ts';
  import type { Poni } from '../../electron/model/geometry/poni.ts';
  import NumberField from '../common/NumberField.svelte';
  import Section from '../common/Section.svelte';
  import { calibrator } from './calibration.svelte.ts';
  import { shownAs, tilted } from './pose.ts';

  const { geometry, locks }: { geometry: Poni; locks: Parameter[] } = $props();

  const bounds = {
    distance: [0.1, 1e6],
    poni1: [-1e6, 1e6],
    poni2: [-1e6, 1e6],
    rot1: [-89, 89],
    rot2: [-89, 89],
    rot3: [-360, 360],
  };
  const names = Object.keys(bounds) as (keyof typeof bounds)[];

  const zeroed = (tilt: 'rot1' | 'rot2'): number => (locks.includes(tilt) ? geometry[tilt] : 0);

  function set(name: keyof typeof bounds, value: number): void {
    const { rot1, rot2 }: Poni = { ...geometry, [name]: value };
    calibrator.edit({}, name, { ...tilted(geometry, rot1, rot2, locks), [name]: value });
  }
</script>

<Section title="Edit the values" folded>
  {#each names as name (name)}
    {const { title, unit, factor } = shownAs[name]}
    {const [least, most] = bounds[name]}
    <NumberField
      label={title}
      {unit}
      {least}
      {most}
      value={Number((geometry[name] * factor).toFixed(5))}
      set={(value) => set(name, value / factor)}
    />
  {/each}
  <div class="row">
    <p class="hint grow">Tilts turn about the beam's spot. Lock a value to keep it in the next fit.</p>
    <button
      disabled={geometry.rot1 === zeroed('rot1') && geometry.rot2 === zeroed('rot2')}
      onclick={() => calibrator.edit({}, '', tilted(geometry, zeroed('rot1'), zeroed('rot2'), locks))}
    >
      Zero the tilts
    </button>
  </div>
</Section>
