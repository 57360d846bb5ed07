<script lang="ts">
  import { untrack } from 'svelte';
  import { compute } from '../workspace/compute.svelte.ts';
  import { longJobs } from './long-jobs.svelte.ts';

  $effect(() => {
    if (!longJobs.isWriting && !compute.stopped) untrack(() => void longJobs.look());
  });
</script>
