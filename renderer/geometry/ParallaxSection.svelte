<script lang="ts">
  import NumberField from '../common/NumberField.svelte';
  import Section from '../common/Section.svelte';
  import type { OpenRecipe } from '../workspace/workspace.svelte.ts';
  import { calibrator } from './calibration.svelte.ts';

  const { recipe, series }: OpenRecipe = $props();

  const { calibration, geometry } = $derived(recipe);
  const { sensorMaterial, sensorThickness } = $derived(series.header);
  const isOn = $derived(calibration.parallax ?? geometry?.detector.parallax ?? false);
  const sensor = $derived(
    calibration.sensor ??
      geometry?.detector.sensor ?? {
        material: sensorMaterial?.value.replace(/^silicon$/i, 'Si') ?? 'Si',
        thickness: sensorThickness?.value ?? 450e-6,
      },
  );
  const materials = $derived([...new Set(['Si', 'CdTe', 'GaAs', 'Ge', sensor.material])]);
</script>

<Section
  title="Parallax"
  note={isOn === (geometry?.detector.parallax ?? isOn) ? undefined : 'from the next fit on'}
  toggle={{
    on: isOn,
    set: (parallax) => calibrator.edit({ parallax, sensor: parallax ? sensor : calibration.sensor }),
  }}
>
  {#if isOn}
    <label class="row">
      <span class="grow muted">Sensor</span>
      <select bind:value={() => sensor.material, (material) => calibrator.edit({ sensor: { ...sensor, material } })}>
        {#each materials as material (material)}<option>{material}</option>{/each}
      </select>
    </label>
    <div class="row">
      <span class="grow muted">Thickness (µm)</span>
      <NumberField
        bare
        label="Sensor thickness"
        unit="µm"
        least={1}
        most={1e5}
        value={sensor.thickness ? sensor.thickness * 1e6 : undefined}
        set={(value) => calibrator.edit({ sensor: { ...sensor, thickness: value / 1e6 } }, 'sensor')}
      />
    </div>
  {/if}
</Section>
