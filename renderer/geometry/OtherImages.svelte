<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { formatInput } from '../../electron/model/input.ts';
  import { api } from '../bridge/api.ts';
  import IconButton from '../common/IconButton.svelte';
  import NumberField from '../common/NumberField.svelte';
  import Section from '../common/Section.svelte';
  import { counted, fileName } from '../common/format.ts';
  import { chooseInputs } from '../workspace/choose-input.svelte.ts';
  import type { OpenRecipe } from '../workspace/workspace.svelte.ts';
  import { calibrator } from './calibration.svelte.ts';

  const { recipe }: OpenRecipe = $props();

  const { others } = $derived(recipe.calibration);

  function add(): Promise<void> {
    return chooseInputs({ title: 'Another image of the calibrant', multiple: true }, async (files) => {
      await api.checkRecipe({ ...recipe, series: { ...recipe.series, files, frames: null } });
      calibrator.edit({ others: [...others, { files, offset: null }] });
    });
  }

  function setOffset(index: number, offset: number | null): void {
    calibrator.edit(
      { others: others.map((other, at) => (at === index ? { ...other, offset } : other)) },
      `offset ${index}`,
    );
  }
</script>

<Section title="More images" folded note={others.length > 0 ? counted(others.length, 'image') : undefined}>
  {#each others as { files, offset }, index (index)}
    <div class="row tight">
      <span class="grow clip" title={files.map(formatInput).join('\n')}>{fileName(files[0] ?? '')}</span>
      <IconButton
        label="Remove image {index + 2}"
        icon={X}
        onclick={() => calibrator.edit({ others: others.toSpliced(index, 1) })}
      />
    </div>
    <div class="row">
      <label class="row grow muted">
        <input
          type="checkbox"
          bind:checked={() => offset !== null, (isKnown) => setOffset(index, isKnown ? 0 : null)}
        />
        Further away by (mm)
      </label>
      <NumberField
        bare
        label="Offset of image {index + 2}"
        unit="mm"
        disabled={offset === null}
        least={-1e5}
        most={1e5}
        value={offset === null ? undefined : offset * 1e3}
        set={(value) => setOffset(index, value / 1e3)}
      />
    </div>
  {/each}
  <div class="row"><button onclick={add}>Add an image…</button></div>
  <p class="hint">
    Known offsets along the beam separate the wavelength from the distance: unlock it. Other beam positions determine
    the modules' rotations.
  </p>
</Section>
