<script lang="ts">
  import type { Recipe } from '../../electron/model/recipe.ts';
  import type { SeriesSummary } from '../../electron/model/series.ts';
  import FileField from '../common/FileField.svelte';
  import NumberField from '../common/NumberField.svelte';
  import Section from '../common/Section.svelte';
  import { fileName } from '../common/format.ts';
  import ViewMapButton from '../viewer/ViewMapButton.svelte';
  import { chooseInput } from '../workspace/choose-input.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import Disclosure from './Disclosure.svelte';
  import HoleGridPanel from './HoleGridPanel.svelte';
  import { useSpline } from './hole-grid.svelte.ts';

  const { recipe, series }: { recipe: Recipe; series: SeriesSummary } = $props();
  const { distortion, geometry } = $derived(recipe);
  const hasMaps = $derived((distortion.rowDisplacement ?? distortion.columnDisplacement) !== null);
  const named = $derived(distortion.enabled ? undefined : geometry?.detector.spline);
  const isInForce = $derived(distortion.enabled || Boolean(named));

  function edit(change: Partial<Recipe['distortion']>): void {
    const next = { ...distortion, ...change };
    const hasFile = (next.spline ?? next.rowDisplacement ?? next.columnDisplacement) !== null;
    workspace.edit({ distortion: { ...next, enabled: next.enabled && hasFile } });
  }

  function chooseMap(axis: 'row' | 'column'): Promise<void> {
    return chooseInput({ title: `Choose a map of ${axis} shifts` }, (file) =>
      workspace.editIfUsable((now) => ({
        distortion: { ...now.distortion, enabled: true, spline: null, [`${axis}Displacement`]: file },
      })),
    );
  }
</script>

<Section
  title="Distortion"
  folded={!isInForce}
  note={named ? 'from the PONI' : undefined}
  toggle={{ on: isInForce, disabled: distortion.spline === null && !hasMaps, set: (enabled) => edit({ enabled }) }}
>
  <FileField
    noun="FIT2D spline"
    file={distortion.spline}
    choose={() =>
      chooseInput({ title: 'Choose a FIT2D spline', extensions: ['spline'] }, ({ file }) => useSpline(file))}
    remove={() => edit({ spline: null })}
  />
  {#if named}<p class="hint" title={named}>The PONI names {fileName(named)}, which is in use.</p>{/if}
  {#if isInForce}
    <div class="row">
      {#each ['row', 'column'] as axis (axis)}
        <div class="row tight grow">
          <span class="muted">Shift of {axis}s</span>
          <ViewMapButton
            title="Shift of {axis}s"
            unit="px"
            signed
            source={{ kind: 'computed', name: 'distortion', settings: axis }}
          />
        </div>
      {/each}
    </div>
    <p class="hint">Fits and integration use the shifted pixels as they are. Only the warp resamples them.</p>
  {/if}

  <Disclosure summary="Displacement maps and binning" open={hasMaps || distortion.binning !== null}>
    {#each ['row', 'column'] as const as axis (axis)}
      <FileField
        noun="map of {axis} shifts"
        file={distortion[`${axis}Displacement`]}
        choose={() => chooseMap(axis)}
        remove={() => edit({ [`${axis}Displacement`]: null })}
      />
    {/each}
    <label class="row muted">
      <input
        type="checkbox"
        bind:checked={() => distortion.binning === null, (on) => edit({ binning: on ? null : [1, 1] })}
      />
      Take a spline's binning from the frames' size
    </label>
    {#if distortion.binning}
      {const [down, across] = $derived(distortion.binning)}
      <NumberField label="Rows binned" whole least={1} value={down} set={(bin) => edit({ binning: [bin, across] })} />
      <NumberField
        label="Columns binned"
        whole
        least={1}
        value={across}
        set={(bin) => edit({ binning: [down, bin] })}
      />
    {/if}
  </Disclosure>
  <HoleGridPanel {recipe} {series} />
</Section>
