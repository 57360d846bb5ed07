<script lang="ts">
  import type { Adjustment } from '../../electron/model/geometry/detector.ts';
  import { adjustmentColumns } from '../../electron/model/geometry/figures.ts';
  import type { Fit } from '../../electron/model/summaries/fit.ts';
  import { withSigma } from '../../electron/model/text/uncertain.ts';

  interface Props {
    noun: 'Module' | 'Group';
    members: { name: string | null; adjustment: Adjustment }[];
    reports?: Fit['modules'];
  }
  const { noun, members, reports }: Props = $props();

  const columns = $derived(
    adjustmentColumns.filter(
      ({ name }, index) => index < 2 || members.some(({ adjustment }) => adjustment[name] !== 0),
    ),
  );
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keys scroll it) -->
<div class="scrolling" tabindex="0" role="group" aria-label="Table of the {noun.toLowerCase()}s">
  <table aria-label="Shifts of the {noun.toLowerCase()}s">
    <thead>
      <tr>
        <th>{noun}</th>
        {#each columns as { name, label, unit } (name)}<th>{label} ({unit})</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each members as { name, adjustment }, index (index)}
        {const { sigma, held } = $derived(reports?.[index] ?? { sigma: undefined, held: null })}
        <tr>
          <td>{name ?? index + 1}</td>
          {#each columns as { name, scale } (name)}
            <td>{withSigma(scale * adjustment[name], scale * (sigma?.[name] ?? 0), 3)}</td>
          {/each}
        </tr>
        {#if held}<tr><td class="muted held" colspan={columns.length + 1}>Held: {held}</td></tr>{/if}
      {/each}
    </tbody>
  </table>
</div>

<style>
  .scrolling {
    overflow-x: auto;
  }

  table {
    min-width: 100%;
    font-size: 11px;
    text-align: right;
    white-space: nowrap;
  }

  td:first-child,
  th:first-child {
    text-align: left;
  }

  th {
    color: var(--muted);
    font-weight: normal;
  }
</style>
