<script lang="ts">
  import { figureStyle, formatFigure, notableSigmas } from '../../electron/model/run-figures.ts';
  import type { Changes, RunSummary } from '../../electron/model/runs.ts';
  import { api } from '../bridge/api.ts';
  import { Latest } from '../bridge/latest.svelte.ts';
  import NoticeList from '../common/NoticeList.svelte';
  import { counted, formatNumber, when } from '../common/format.ts';
  import { display } from '../viewer/display.svelte.ts';
  import type { OpenWork } from '../workspace/workspace.svelte.ts';

  const { work, from }: { work: OpenWork; from: RunSummary } = $props();

  const mostPixelsListed = 6;
  /** The beam's row and column say what the PONI does, in any orientation. */
  const always = ['distance', 'beamRow', 'beamColumn', 'rot1', 'rot2'];

  const { recipe, results } = $derived(work);
  const id = $derived(from.id);
  const compared = new Latest(api.changesSince);
  $effect(() => compared.ask({ id, work: { recipe, results } }));
  const changes = $derived(compared.answer?.request.work.recipe === recipe ? compared.answer.result : undefined);

  const isShown = ({ name, difference }: Changes['figures'][number]): boolean =>
    always.includes(name) || (name === 'wavelength' && Boolean(difference));
  const signed = (text: string): string => (text.startsWith('-') ? `−${text.slice(1)}` : `+${text}`);
</script>

{#if changes}
  {const { newlyBad, recovered } = $derived({ ...changes.pixels })}
  {const residual = $derived(changes.figures.find(({ name }) => name === 'rmsPixels'))}
  <table aria-label="Changes since the approved run">
    <caption class="hint">Since “{from.name}” of {when(from.createdAt)}</caption>
    <tbody>
      {#each changes.figures.filter(isShown) as { name, difference, sigma, sigmas } (name)}
        <tr class={{ notable: sigmas === null ? Boolean(difference) : Math.abs(sigmas) >= notableSigmas }}>
          <th scope="row">{figureStyle(name).label}</th>
          <td>{difference === null ? '–' : signed(formatFigure(name, difference, sigma))}</td>
          <td>
            {sigmas === null
              ? 'held'
              : `${formatNumber(Number(Math.abs(sigmas).toFixed(Math.abs(sigmas) < 100 ? 1 : 0)))} σ`}
          </td>
        </tr>
      {/each}
      {#if residual?.b != null}
        <tr>
          <th scope="row">Residual</th>
          <td colspan="2">
            {formatFigure(residual.name, residual.b)}{residual.a === null
              ? ''
              : `, and was ${formatFigure(residual.name, residual.a)}`}
          </td>
        </tr>
      {/if}
    </tbody>
  </table>
  {#if newlyBad && recovered}
    <p class={{ notable: newlyBad.count > 0 }} role="group" aria-label="Newly bad pixels">
      {newlyBad.count === 0
        ? 'No pixel is newly bad'
        : `Newly bad: ${counted(newlyBad.count, 'pixel')}`}{recovered.count > 0
        ? `, and ${formatNumber(recovered.count)} recovered`
        : ''}.
      {#each newlyBad.first.slice(0, mostPixelsListed) as [row, column] (`${row} ${column}`)}
        <button aria-label="Inspect row {row}, column {column}" onclick={() => (display.pinned = { row, column })}>
          {row}, {column}
        </button>
      {/each}
    </p>
  {/if}
  <NoticeList notices={changes.notices} />
{:else if compared.failure && !compared.busy}
  <NoticeList failure={compared.failure} />
{:else}
  <p class="hint waiting" role="status">Comparing with “{from.name}”…</p>
{/if}

<style>
  table {
    border-collapse: collapse;
    font-size: 12px;
    text-align: right;
    white-space: nowrap;
  }

  caption {
    padding-bottom: 3px;
    text-align: left;
    white-space: normal;
    overflow-wrap: anywhere;
  }

  th {
    color: var(--muted);
    font-weight: normal;
    text-align: left;
  }

  .notable,
  .notable th {
    color: var(--warning);
    font-weight: 600;
  }

  p {
    font-size: 12px;
  }

  /* About the table's height, so that the button below it stays in place. */
  .waiting {
    height: 162px;
  }

  button {
    height: 24px;
    margin: 2px 4px 0 0;
    padding: 0 6px;
    font-weight: normal;
  }
</style>
