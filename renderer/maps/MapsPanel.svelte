<script lang="ts">
  import type { Input } from '../../electron/model/input.ts';
  import type { MapJob } from '../../electron/model/jobs.ts';
  import { standingOf } from '../../electron/model/results/standing.ts';
  import { mapsOf } from '../../electron/model/results/work.ts';
  import Section from '../common/Section.svelte';
  import { compute } from '../workspace/compute.svelte.ts';
  import type { OpenWork } from '../workspace/workspace.svelte.ts';
  import DeriveButton from './DeriveButton.svelte';
  import FilesField from './FilesField.svelte';
  import LevelsField from './LevelsField.svelte';
  import OptionalNumber from './OptionalNumber.svelte';
  import SourceField from './SourceField.svelte';
  import { setMapSetting, sharing } from './maps.svelte.ts';

  const work: OpenWork = $props();
  const { recipe, series } = $derived(work);
  const { darks, flats, removeShape, statistics, darkCurrent, transfer, pedestals } = $derived(recipe.maps);
  const usualWidth = $derived(Math.max(4, series.rows / 16, series.columns / 16));
  const stages = [
    { key: 'g0', label: 'G0', noun: 'G0 darks' },
    { key: 'g1', label: 'G1', noun: 'G1 darks' },
    { key: 'g2', label: 'G2', noun: 'G2 darks' },
    { key: 'mixed', label: 'Or mixed', noun: 'darks of all stages' },
  ] as const;
  function noteOf(job: MapJob): string | undefined {
    const result = mapsOf(work, job);
    return result && (standingOf(result, recipe).kind === 'current' ? 'made' : 'out of date');
  }
</script>

<Section title="Dark, flat and defects" folded={false}>
  <SourceField role="darks" label="Darks" {recipe} />
  <SourceField role="flats" label="Flats" {recipe} />
  {#if flats.files.length > 0}
    <OptionalNumber
      question="Remove the light's smooth shape"
      label="Smooth over"
      unit="px"
      least={2}
      usual={usualWidth}
      value={removeShape.enabled ? (removeShape.width ?? usualWidth) : null}
      set={(width) => setMapSetting('removeShape', { enabled: width !== null, width }, 'shape width')}
    />
  {/if}
  <DeriveButton
    job="maps"
    label="Make the maps"
    {work}
    lacks={darks.files.length === 0 && 'Choose dark frames. Flats add the flat field, and find dead and weak pixels.'}
  />
</Section>

<Section title="Statistics of this series" folded note={noteOf('reduce')}>
  <p class="hint">Each pixel's mean, variance and extremes, with the corrections as they are now.</p>
  <label class="row muted">
    <input
      type="checkbox"
      bind:checked={() => statistics.median, (median) => setMapSetting('statistics', { ...statistics, median })}
    />
    Also the median
  </label>
  <OptionalNumber
    question="Also the clipped mean"
    label="Clip at"
    unit="σ"
    least={0.1}
    usual={3}
    value={statistics.clip}
    set={(clip) => setMapSetting('statistics', { ...statistics, clip }, 'clip')}
  />
  <DeriveButton job="reduce" label="Take the statistics" {work} />
</Section>

<Section title="Dark current" folded note={noteOf('dark-current')}>
  <LevelsField
    job="dark-current"
    noun="darks of each exposure"
    levels={darkCurrent}
    set={(change) => setMapSetting('darkCurrent', { ...darkCurrent, ...change })}
  />
  <OptionalNumber
    question="Also the dark for one exposure"
    label="Exposure"
    unit="s"
    least={0}
    usual={series.header.exposure?.value ?? 1}
    value={darkCurrent.at}
    set={(at) => setMapSetting('darkCurrent', { ...darkCurrent, at }, 'dark exposure')}
  />
  <DeriveButton
    job="dark-current"
    label="Fit the dark current"
    {work}
    lacks={darkCurrent.files.length === 0 && 'Choose darks of two or more exposure times.'}
  />
</Section>

<Section title="Photon transfer" folded note={noteOf('transfer')}>
  <LevelsField
    job="transfer"
    noun="flats of each level"
    levels={transfer}
    set={(change) => setMapSetting('transfer', { ...transfer, ...change })}
  />
  <DeriveButton
    job="transfer"
    label="Measure the gain"
    {work}
    lacks={(darks.files.length === 0 || transfer.files.length === 0) &&
      'Choose darks above, and pairs of flats from dim to saturated.'}
  />
</Section>

{#if series.dtype === 'uint16'}
  <Section title="JUNGFRAU pedestals" folded note={noteOf('pedestals')}>
    {#each stages as { key, label, noun } (key)}
      {const set = (files: Input[]): void => setMapSetting('pedestals', { ...pedestals, [key]: files })}
      <FilesField {label} {noun} files={pedestals[key]} isSeries takeOpen={() => set(recipe.series.files)} {set} />
    {/each}
    <DeriveButton
      job="pedestals"
      label="Make the pedestals"
      {work}
      lacks={pedestals.g0.length + pedestals.mixed.length === 0 && 'Choose a dark run for each gain stage.'}
    />
  </Section>
{/if}

{#if compute.list?.devices.some(({ kind }) => kind === 'gpu')}
  <Section
    title="Share among all GPUs and the CPU"
    toggle={{ on: sharing.usesEveryDevice, set: (on) => (sharing.usesEveryDevice = on) }}
  >
    <p class="hint">Integer frames give the same bits however they are shared.</p>
  </Section>
{/if}
