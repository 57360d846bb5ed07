import type { Feature } from '../workspace/feature.ts';
import ClusterSection from './ClusterSection.svelte';
import { longJobs } from './long-jobs.svelte.ts';
import LookForUnfinished from './LookForUnfinished.svelte';

export default {
  sections: [
    { steps: ['Maps', 'Correct', 'Patterns'], order: 1000, when: () => longJobs.hasSlurm, component: ClusterSection },
  ],
  dialogs: LookForUnfinished,
} satisfies Feature;
