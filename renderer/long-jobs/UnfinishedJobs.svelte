<script lang="ts">
  import { products } from '../../electron/model/jobs.ts';
  import { fileName } from '../common/format.ts';
  import { jobs } from '../workspace/jobs.svelte.ts';
  import { longJobs } from './long-jobs.svelte.ts';
</script>

{#each longJobs.unfinished as { file, job, done, frames, isOnCluster } (file)}
  <section aria-label="Unfinished job">
    <p title={file}>
      Writing {products[job].name} to <b>{fileName(file)}</b>
      {isOnCluster ? 'was left to the cluster, which has done' : 'was interrupted after'}
      {done} of {frames} frames.
    </p>
    <div class="row">
      <button class="primary grow" disabled={jobs.isRunning('carryOn')} onclick={() => longJobs.carryOn(file)}>
        Carry on
      </button>
      <button onclick={() => longJobs.discard(file)}>Discard</button>
    </div>
  </section>
{/each}

<style>
  section {
    display: grid;
    gap: 8px;
    padding: 12px 14px;
    border-bottom: 1px solid var(--line);
  }

  p {
    overflow-wrap: anywhere;
  }
</style>
