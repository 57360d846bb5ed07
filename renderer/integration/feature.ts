import type { Feature } from '../workspace/feature.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import IntegrationSection from './IntegrationSection.svelte';
import PatternPlot from './PatternPlot.svelte';
import UnwrappedView from './UnwrappedView.svelte';
import WaterfallView from './WaterfallView.svelte';

const hasGeometry = (): boolean => Boolean(workspace.work?.recipe.geometry);

export default {
  sections: [{ steps: ['Correct', 'Geometry'], order: 90, component: IntegrationSection }],
  plots: [{ steps: ['Correct', 'Geometry'], title: 'Pattern', when: hasGeometry, component: PatternPlot }],
  views: [
    { title: 'Unwrapped', component: UnwrappedView },
    { title: 'Waterfall', component: WaterfallView },
  ],
} satisfies Feature;
