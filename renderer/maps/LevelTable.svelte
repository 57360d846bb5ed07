<script lang="ts" module>
  import { SvelteMap } from 'svelte/reactivity';

  /** Typed times that wait for the other levels to have one, by the level that they are of. */
  const waiting = new SvelteMap<string, number>();
</script>

<script lang="ts">
  import type { Levels, Source } from '../../electron/model/recipe/maps.ts';
  import { nameOfInputs } from '../../electron/model/results/standing.ts';
  import { isSame } from '../../electron/model/same.ts';
  import { api } from '../bridge/api.ts';
  import { Latest } from '../bridge/latest.svelte.ts';
  import NoticeList from '../common/NoticeList.svelte';
  import NumberField from '../common/NumberField.svelte';
  import { counted, formatNumber } from '../common/format.ts';
  import OrderButtons from './OrderButtons.svelte';

  interface Props {
    job: 'dark-current' | 'transfer';
    levels: Levels;
    set: (levels: Partial<Levels>) => void;
  }
  const { job, levels, set }: Props = $props();

  const { files, framesEach, exposures } = $derived(levels);
  const listing = new Latest(api.listLevels);
  $effect(() => listing.ask({ job, levels: { files, framesEach, exposures: [] } }));

  const keyOf = (source: Source): string => JSON.stringify([source.files[0], source.frames]);
  const isListed = $derived(isSame(listing.answer?.request.levels, { files, framesEach, exposures: [] }));
  const rows = $derived(
    (isListed ? (listing.answer?.result ?? []) : []).map(({ source, exposure: inHeader }, at) => ({
      key: keyOf(source),
      name: source.frames
        ? `Frames ${source.frames.start} to ${(source.frames.end ?? 0) - 1}`
        : nameOfInputs(source.files),
      inHeader,
      seconds: exposures[at] ?? waiting.get(keyOf(source)) ?? inHeader,
    })),
  );
  const lacking = $derived(rows.filter(({ seconds }) => seconds === undefined).length);
  const isFileEach = $derived(
    rows.length === files.length && listing.answer?.result.every(({ source }, at) => isSame(source.files, [files[at]])),
  );

  function type(key: string, typed: number): void {
    const times = rows.flatMap((row) => (row.key === key ? typed : (row.seconds ?? [])));
    if (times.length < rows.length) return void waiting.set(key, typed);
    for (const row of rows) waiting.delete(row.key);
    set({ exposures: times });
  }
</script>

<NoticeList failure={listing.failure} />
{#if rows.length > 0}
  <ol aria-label="Levels and their exposures">
    {#each rows as { key, name, inHeader, seconds }, place (place)}
      <li>
        <div class="row tight">
          <span class="grow clip" title={name}>{name}</span>
          <NumberField bare label="Exposure of {name}" unit="s" least={0} value={seconds} set={(to) => type(key, to)} />
          <span class="hint">&nbsp;s</span>
          {#if isFileEach}
            <OrderButtons
              {name}
              {place}
              count={rows.length}
              reorder={(swapped) => set({ files: swapped(files), exposures: swapped(exposures) })}
            />
          {/if}
        </div>
        {#if inHeader !== undefined && seconds !== undefined && Math.abs(seconds - inHeader) > 0.02 * inHeader}
          <p class="differs" role="alert">Its header says {formatNumber(inHeader)} s.</p>
        {/if}
      </li>
    {/each}
  </ol>
  {#if lacking > 0}
    <p class="hint">No exposure yet for {counted(lacking, 'level')}. The times count once every level has one.</p>
  {:else if exposures.length > 0 && rows.every(({ inHeader }) => inHeader !== undefined)}
    <button onclick={() => set({ exposures: [] })}>Take the headers' exposures</button>
  {/if}
{/if}

<style>
  ol {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 3px;
    margin: 0;
    padding: 0;
    list-style: none;
  }

  .differs {
    color: var(--warning);
    font-size: 12px;
  }
</style>
