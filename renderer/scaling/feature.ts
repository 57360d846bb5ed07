import type { Feature } from '../workspace/feature.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import BackgroundSection from './BackgroundSection.svelte';
import ScaleSection from './ScaleSection.svelte';
import ValuesPlot from './ValuesPlot.svelte';
import ValuesSections from './ValuesSections.svelte';

export default {
  sections: [
    { steps: ['Patterns'], order: 20, component: ValuesSections },
    { steps: ['Patterns'], order: 30, component: BackgroundSection },
    { steps: ['Patterns'], order: 40, component: ScaleSection },
  ],
  plots: [
    {
      steps: ['Patterns'],
      title: 'Frame values',
      component: ValuesPlot,
      when: () => (workspace.series?.frames ?? 1) > 1,
    },
  ],
} satisfies Feature;
