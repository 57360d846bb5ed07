<script lang="ts">
  import ArrowLeftRight from '@lucide/svelte/icons/arrow-left-right';
  import { figureStyle, formatFigure, notableSigmas } from '../../electron/model/run-figures.ts';
  import { api } from '../bridge/api.ts';
  import NoticeList from '../common/NoticeList.svelte';
  import { formatNumber, when } from '../common/format.ts';
  import ViewMapButton from '../viewer/ViewMapButton.svelte';
  import { mapTitle, mapUnit } from './format.ts';
  import { history } from './history.svelte.ts';
  import { watch } from './watch.svelte.ts';

  const mostPixelsListed = 12;

  const compared = watch(api.compareRuns, () =>
    history.selected.length === 2 ? (history.selected as [number, number]) : undefined,
  );
  const shown = (name: string, value: number | null, sigma?: number | null, unit?: string): string =>
    value === null ? '–' : formatFigure(name, value, sigma, unit);
  const listed = ({ count, first }: { count: number; first: [number, number][] }): string =>
    first
      .slice(0, mostPixelsListed)
      .map(([row, column]) => `[${row},\u00a0${column}]`)
      .join(' ') + (count > mostPixelsListed ? ' …' : '');
</script>

<div class="scroll">
  {#if compared.result}
    {const { a, b, same, differences, uncompared, figures, pixels, maps, settings, notices } = $derived(
      compared.result,
    )}
    {#snippet viewDifference(name: string, title: string)}
      <ViewMapButton
        {title}
        unit={mapUnit(name, b)}
        signed
        source={{ kind: 'computed', name: 'run', settings: { id: b.id, name, minus: a.id } }}
      />
    {/snippet}
    <NoticeList {notices} />
    <div class="row heading">
      <h3 class="grow">
        {same
          ? uncompared.length > 0
            ? 'All that can be compared is the same'
            : 'The results are exactly the same'
          : `Run ${b.id} minus run ${a.id}`}
      </h3>
      <button class="quiet" onclick={() => (history.selected = [b.id, a.id])}><ArrowLeftRight /> Swap</button>
    </div>
    {#if !same}<p role="status">{differences.join(' ')}</p>{/if}
    <table aria-label="Results">
      <thead>
        <tr>
          <th scope="col">Result</th>
          {#each [a, b] as run, index (index)}
            <th scope="col" class="clip" title={run.name}>{run.name}<br />Run {run.id} · {when(run.createdAt)}</th>
          {/each}
          <th scope="col">Difference</th>
          <th scope="col" class="narrow">In σ</th>
        </tr>
      </thead>
      <tbody>
        {#each figures as figure (figure.name)}
          {const { name, difference, sigma, sigmas } = $derived(figure)}
          <tr class={{ notable: Math.abs(sigmas ?? 0) >= notableSigmas }}>
            <th scope="row">{figureStyle(name).label}</th>
            <td>{shown(name, figure.a, a.figures[name]?.sigma, a.figures[name]?.unit)}</td>
            <td>{shown(name, figure.b, b.figures[name]?.sigma, b.figures[name]?.unit)}</td>
            <td class={{ muted: difference === 0 }}>{shown(name, difference, sigma, b.figures[name]?.unit)}</td>
            <td>{sigmas?.toFixed(1) ?? '–'}</td>
          </tr>
        {/each}
      </tbody>
    </table>

    {#if pixels}
      <div class="row heading">
        <h3>Bad pixels</h3>
        {@render viewDifference('mask', 'Pixels newly bad (+1) and recovered (−1)')}
      </div>
      <table aria-label="Bad pixels">
        <tbody>
          {#each [['Newly bad', pixels.newlyBad], ['Recovered', pixels.recovered]] as const as [label, list] (label)}
            <tr>
              <th scope="row" class="label">{label}</th>
              <td class="narrow">{formatNumber(list.count)}</td>
              <td class="text hint" title="Row and column">{listed(list)}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    {/if}

    {#if maps.length > 0}
      <div class="row heading"><h3>Difference maps</h3></div>
      <table aria-label="Difference maps">
        <thead>
          <tr>
            {#each ['Map', 'Pixels that differ', 'Mean', 'RMS', 'Largest'] as title (title)}<th scope="col">
                {title}
              </th>{/each}
          </tr>
        </thead>
        <tbody>
          {#each maps as { name, differing, mean, rms, largest } (name)}
            <tr>
              <th scope="row">
                <div class="row">
                  {mapTitle(name)}
                  {@render viewDifference(name, `${mapTitle(name)}: run ${b.id} minus run ${a.id}`)}
                </div>
              </th>
              <td>{formatNumber(differing)}</td>
              {#each [mean, rms, largest] as value, index (index)}<td>
                  {formatNumber(value, 4)}
                  {mapUnit(name, b)}
                </td>{/each}
            </tr>
          {/each}
        </tbody>
      </table>
    {/if}

    {#if settings.length > 0}
      <div class="row heading"><h3>Settings that differ</h3></div>
      <table aria-label="Settings that differ">
        <tbody>
          {#each settings as setting (setting.key)}
            <tr>
              <th scope="row" class="label">{setting.key}</th>
              <td class="text">{setting.a}</td>
              <td class="text">{setting.b}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    {/if}
  {:else}
    <p class="hint">
      {compared.problem ??
        (history.selected.length === 2 ? 'Comparing…' : 'Tick two runs in the history to compare them.')}
    </p>
  {/if}
</div>

<style>
  .scroll {
    flex: 1;
    padding-bottom: 14px;
    overflow-y: auto;
    scrollbar-width: thin;
  }

  .heading {
    min-height: 36px;
    padding: 4px 14px;
  }

  h3 {
    font-size: 13px;
    font-weight: 600;
  }

  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
  }

  th,
  td {
    padding: 2px 14px 2px 0;
    border-bottom: 1px solid var(--line);
    font-weight: 400;
    text-align: right;
    overflow-wrap: anywhere;
  }

  th {
    color: var(--muted);
  }

  thead th {
    background: var(--sunken);
    font-size: 12px;
  }

  th:first-child {
    padding-left: 14px;
    text-align: left;
  }

  .text {
    text-align: left;
  }

  .label {
    width: 23%;
  }

  .narrow {
    width: 76px;
  }

  .notable > * {
    background: var(--warning-wash);
    color: var(--warning);
  }

  p {
    padding: 14px;
    text-align: center;
  }
</style>
