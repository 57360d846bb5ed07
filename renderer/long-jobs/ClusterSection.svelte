<script lang="ts">
  import type { ClusterJob } from '../../electron/contract/calls/long-jobs.ts';
  import { mostTasks } from '../../electron/model/cluster.ts';
  import type { Recipe } from '../../electron/model/recipe.ts';
  import NumberField from '../common/NumberField.svelte';
  import Section from '../common/Section.svelte';
  import { jobs } from '../workspace/jobs.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { longJobs } from './long-jobs.svelte.ts';

  const { recipe }: { recipe: Recipe } = $props();
  const { slurm } = longJobs;
  const job: ClusterJob = $derived(
    workspace.step === 'Patterns' ? 'integrate' : workspace.step === 'Maps' ? 'reduce' : 'correct',
  );
  const actions = $derived({
    integrate: 'Integrate',
    reduce: 'Reduce the series',
    correct: recipe.warp.enabled ? 'Correct and warp' : 'Correct',
  });
</script>

<Section title="Cluster" folded>
  <p class="hint">
    Slurm shares the series among its nodes, which must see the frames and the output. The job goes on if you close the
    window.
  </p>
  <NumberField label="Tasks" whole least={1} most={mostTasks} value={slurm.tasks} set={(n) => (slurm.tasks = n)} />
  <input
    type="text"
    aria-label="Options for sbatch"
    placeholder="Options for sbatch, such as --time=30"
    bind:value={slurm.options}
  />
  {#if job !== 'reduce'}
    <label
      class="row muted"
      title="The output is then an HDF5 virtual dataset, which needs the folder of parts beside it."
    >
      <input type="checkbox" bind:checked={slurm.isVirtual} />
      Link to the tasks' files, without a copy
    </label>
  {/if}
  <button
    disabled={jobs.isRunning('runOnCluster') || (job === 'integrate' && !recipe.geometry)}
    onclick={() => longJobs.submit(job)}
  >
    {actions[job]} with Slurm…
  </button>
</Section>
