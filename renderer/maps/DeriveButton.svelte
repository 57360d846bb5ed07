<script lang="ts">
  import type { MapJob } from '../../electron/model/jobs.ts';
  import { standingOf } from '../../electron/model/results/standing.ts';
  import { mapsOf, type Work } from '../../electron/model/results/work.ts';
  import { jobs } from '../workspace/jobs.svelte.ts';
  import { notices } from '../workspace/notices.svelte.ts';
  import ResultView from './ResultView.svelte';
  import { derive } from './maps.svelte.ts';

  interface Props {
    job: MapJob;
    label: string;
    work: Work;
    /** What must be chosen first, if anything. */
    lacks?: string | false;
  }
  const { job, label, work, lacks }: Props = $props();

  const result = $derived(mapsOf(work, job));
  const isDue = $derived(result ? standingOf(result, work.recipe).kind === 'out-of-date' : job === 'maps');
</script>

<button
  class={{ primary: isDue }}
  disabled={Boolean(lacks) || Boolean(notices.activity) || jobs.isRunning('deriveMaps')}
  onclick={() => derive(job)}
>
  {label}
</button>
{#if lacks}<p class="hint">{lacks}</p>{/if}
{#if result}<ResultView {job} {result} recipe={work.recipe} />{/if}
