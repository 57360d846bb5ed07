<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Download from '@lucide/svelte/icons/download';
  import type { MapJob } from '../../electron/model/jobs.ts';
  import type { Recipe } from '../../electron/model/recipe.ts';
  import type { MapsResult, MapUse } from '../../electron/model/results/result.ts';
  import { markKinds, standingOf } from '../../electron/model/results/standing.ts';
  import { isInUse } from '../../electron/model/results/use-maps.ts';
  import { formatEstimate } from '../../electron/model/text/uncertain.ts';
  import { api } from '../bridge/api.ts';
  import { Latest } from '../bridge/latest.svelte.ts';
  import IconButton from '../common/IconButton.svelte';
  import NoticeList from '../common/NoticeList.svelte';
  import { formatNumber } from '../common/format.ts';
  import Histogram from '../plot/Histogram.svelte';
  import StandingNote from '../results/StandingNote.svelte';
  import ViewMapButton from '../viewer/ViewMapButton.svelte';
  import { display } from '../viewer/display.svelte.ts';
  import { pictureOf, saveMaps, setInUse } from './maps.svelte.ts';
  import { titleOf, unitOf } from './names.ts';

  const { job, result: made, recipe }: { job: MapJob; result: MapsResult; recipe: Recipe } = $props();

  const { file } = $derived(made.maps);
  const isStale = $derived(standingOf(made, recipe).kind === 'out-of-date');

  const labels: Record<MapUse, string> = {
    dark: 'Dark',
    flat: 'Flat',
    defects: 'Mask',
    response: 'Gain and linearity',
    pedestals: 'Pedestals',
  };
  const reading = new Latest(api.readMapsReport);
  const binning = new Latest(api.binMap);
  $effect(() => reading.ask(file));
  const result = $derived(reading.answer && { file: reading.answer.request, report: reading.answer.result });

  let chosen = $state<string>();
  const names = $derived(
    Object.entries(result?.report.maps ?? {}).flatMap(([key, { pixels }]) => (pixels > 0 ? key : [])),
  );
  const name = $derived(chosen !== undefined && names.includes(chosen) ? chosen : names[0]);
  $effect(() => binning.ask(result && name !== undefined ? { file: result.file, name } : undefined));

  function show(key: string | undefined): void {
    chosen = key;
    if (result && key !== undefined) display.showMap(pictureOf(result.file, result.report, key));
  }
</script>

<StandingNote result={made} {recipe} />
{#if reading.failure}
  <NoticeList failure={reading.failure} />
{:else if result}
  {const { maps, transfer, wrongGain, notices } = $derived(result.report)}
  {const { uses } = $derived(made.maps)}
  {const figures = $derived(name === undefined ? undefined : maps[name])}
  {#if transfer}
    <dl class={{ stale: isStale }}>
      <dt>Gain</dt>
      <dd>{formatEstimate(transfer.gain, 'ADU/photon')}</dd>
      <dt>Read noise</dt>
      <dd>{formatEstimate(transfer.readNoise, 'ADU')}</dd>
      <dt>Full well</dt>
      <dd>{transfer.fullWell ? formatEstimate(transfer.fullWell, 'ADU') : 'not reached'}</dd>
      <dt>Non-linearity</dt>
      <dd>{formatEstimate(transfer.nonLinearity, '%', 100)}</dd>
    </dl>
  {/if}
  {#if uses.length > 0}
    <div class="row uses">
      <span class="muted">Use as</span>
      {#each uses as use (use)}
        {const isOn = $derived(isInUse(use, recipe, made.maps))}
        <button
          class="grow"
          aria-label="Use as {labels[use].toLowerCase()}"
          aria-pressed={isOn}
          onclick={() => setInUse(use, made.maps, !isOn)}
        >
          {#if isOn}<Check />{/if}{labels[use]}
        </button>
      {/each}
    </div>
  {/if}
  {#if name !== undefined && figures}
    {const unit = $derived(unitOf(figures.unit))}
    {const number = (value: number | null): string => formatNumber(value ?? NaN, 4)}
    <div class="row tight">
      <select class="grow" aria-label="Map" bind:value={() => name, show}>
        {#each names as key (key)}<option value={key}>{titleOf(key)}</option>{/each}
      </select>
      <ViewMapButton {...pictureOf(result.file, result.report, name)} />
      <IconButton label="Save these maps as HDF5" icon={Download} onclick={() => saveMaps(job)} />
    </div>
    {#if binning.answer}<Histogram label="Histogram of the map" {unit} {...binning.answer.result} />{/if}
    <dl class={{ stale: isStale }}>
      <dt>Median</dt>
      <dd>{number(figures.median)} {unit}</dd>
      <dt>Robust σ</dt>
      <dd>{number(figures.spread)} {unit}</dd>
      <dt>Range</dt>
      <dd>{number(figures.min)} to {number(figures.max)} {unit}</dd>
      {#each Object.entries(wrongGain ?? {}) as [stage, count] (stage)}
        <dt>Wrong gain in {stage}</dt>
        <dd>{formatNumber(count)} samples</dd>
      {/each}
    </dl>
  {/if}
  <NoticeList notices={notices.filter(({ code }) => !markKinds.some((kind) => kind === code))} />
{/if}

<style>
  .uses {
    gap: 5px;
  }

  .uses span {
    width: 63px;
  }

  .uses button {
    flex: 1;
    gap: 3px;
    padding: 0 4px;
  }

  .stale dd {
    color: var(--muted);
    text-decoration: line-through;
  }
</style>
