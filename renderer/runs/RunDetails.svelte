<script lang="ts">
  import { describeAmendment } from '../../electron/model/run-amendments.ts';
  import { figureNames, figureStyle, formatFigure } from '../../electron/model/run-figures.ts';
  import { detectorLabel, isApproved, isWhole } from '../../electron/model/runs.ts';
  import { api } from '../bridge/api.ts';
  import Section from '../common/Section.svelte';
  import NoticeList from '../common/NoticeList.svelte';
  import { when } from '../common/format.ts';
  import ViewMapButton from '../viewer/ViewMapButton.svelte';
  import RunActions from './RunActions.svelte';
  import RunInputs from './RunInputs.svelte';
  import { mapTitle, mapUnit } from './format.ts';
  import { history } from './history.svelte.ts';
  import { runs } from './runs.svelte.ts';
  import { watch } from './watch.svelte.ts';

  const { id }: { id: number } = $props();
  const details = watch(api.describeRun, () => id);
</script>

{#if details.problem}
  <NoticeList failure={{ message: details.problem }} />
  <Section title="Run {id}">
    <button onclick={() => runs.setDeleted([id], history.tab !== 'Bin')}>
      {history.tab === 'Bin' ? 'Restore' : 'Move to the bin'}
    </button>
  </Section>
{:else if details.result}
  {const { run, parent, maps, inputs, notices, amendments } = $derived(details.result)}
  {const hasProblem = $derived(!inputs.every(isWhole))}
  <Section title="Run {run.id}">
    {#snippet actions()}{#if isApproved(run)}<span class="badge good">Approved</span>{/if}{/snippet}
    <strong>{run.name}</strong>
    <RunActions {run} />
  </Section>
  <NoticeList {notices} />
  {#if hasProblem}<RunInputs {...details.result} />{/if}
  {#if run.notes}<Section title="Notes" folded={false}><p class="notes">{run.notes}</p></Section>{/if}
  {#if amendments.length > 0}
    <Section title="Record" folded={false}>
      <ul>
        {#each amendments.toReversed() as amendment (amendment.uuid)}
          <li class="notes"><span class="hint">{when(amendment.at)}</span> {describeAmendment(amendment)}</li>
        {/each}
      </ul>
    </Section>
  {/if}
  <Section title="Results" folded={false}>
    <dl>
      {#each figureNames([run.figures]) as name (name)}
        {const { value = NaN, sigma, unit } = $derived({ ...run.figures[name] })}
        <dt>{figureStyle(name).label}</dt>
        <dd>{formatFigure(name, value, sigma, unit)}</dd>
      {/each}
    </dl>
    {#each ['mask', ...maps] as name (name)}
      <div class="row">
        <span class="grow muted">{mapTitle(name)}</span>
        <ViewMapButton
          title="{mapTitle(name)} of run {run.id}"
          unit={mapUnit(name, run)}
          source={{ kind: 'computed', name: 'run', settings: { id, name } }}
        />
      </div>
    {/each}
  </Section>
  <Section title="Provenance" folded={false}>
    <dl>
      <dt>Saved</dt>
      <dd title={run.createdAt}>{when(run.createdAt)}</dd>
      <dt>Operator</dt>
      <dd>{run.operator || '–'}</dd>
      <dt>Detector</dt>
      <dd>{detectorLabel(run)}</dd>
      <dt>Series</dt>
      <dd>{run.series}</dd>
      <dt>Tags</dt>
      <dd>{run.tags.join(', ') || '–'}</dd>
      {#if run.parent}
        <dt>{run.relation === 'rerun' ? 'Rerun of' : 'Branch of'}</dt>
        <dd title={run.parent}>{parent ? `${parent.name} (run ${parent.id})` : 'a run that is not here'}</dd>
      {/if}
      <dt>Device</dt>
      <dd>{run.device}</dd>
      <dt>Program</dt>
      <dd>Fiducial {run.appVersion}{run.job && `, ${run.job}`}</dd>
    </dl>
  </Section>
  {#if !hasProblem}<RunInputs {...details.result} />{/if}
{/if}

<style>
  strong,
  .notes {
    overflow-wrap: anywhere;
  }

  .notes {
    white-space: pre-wrap;
  }
</style>
