<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import IconButton from '../common/IconButton.svelte';
  import NumberField from '../common/NumberField.svelte';
  import Section from '../common/Section.svelte';
  import type { OpenRecipe } from '../workspace/workspace.svelte.ts';
  import { calibrator } from './calibration.svelte.ts';

  const { recipe, series }: OpenRecipe = $props();

  const { roughDistance, roughCentre } = $derived(recipe.calibration);
  const centre = $derived(roughCentre ?? { row: series.rows / 2, column: series.columns / 2 });
</script>

<Section title="Rough values" folded note={(roughDistance ?? roughCentre) ? 'given' : 'optional'}>
  <div class="row tight">
    <span class="grow muted">Distance (mm)</span>
    <NumberField
      bare
      label="Rough distance"
      unit="mm"
      least={0.1}
      most={1e6}
      value={roughDistance ? roughDistance * 1e3 : undefined}
      set={(value) => calibrator.edit({ roughDistance: value / 1e3 }, 'rough distance')}
    />
    <IconButton
      label="Forget the rough distance"
      icon={X}
      disabled={!roughDistance}
      onclick={() => calibrator.edit({ roughDistance: null })}
    />
  </div>
  <div class="row tight">
    <span class="grow muted">Row, column (px)</span>
    {#each ['row', 'column'] as const as axis (axis)}
      <NumberField
        bare
        label="Rough beam {axis}"
        unit="px"
        least={-1e6}
        most={1e6}
        value={roughCentre?.[axis]}
        set={(value) => calibrator.edit({ roughCentre: { ...centre, [axis]: value } }, axis)}
      />
    {/each}
    <IconButton
      label="Forget the rough beam centre"
      icon={X}
      disabled={!roughCentre}
      onclick={() => calibrator.edit({ roughCentre: null })}
    />
  </div>
  <p class="hint">A distance within about 15% helps with short arcs and large tilts.</p>
</Section>
