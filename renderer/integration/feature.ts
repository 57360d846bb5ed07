import ChartSpline from '@lucide/svelte/icons/chart-spline';
import type { Feature } from '../workspace/feature.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import CombinedPlot from './CombinedPlot.svelte';
import IntegrationSection from './IntegrationSection.svelte';
import PatternPlot from './PatternPlot.svelte';
import PatternsPanel from './PatternsPanel.svelte';
import UnwrappedView from './UnwrappedView.svelte';
import WaterfallView from './WaterfallView.svelte';
import { integratedSeries } from './actions.svelte.ts';

const hasGeometry = (): boolean => Boolean(workspace.work?.recipe.geometry);

function isCombined(): boolean {
  const { basis, waterfall } = integratedSeries.shown ?? {};
  return basis?.integration.combine === 'all' && waterfall?.intensity.length === basis.integration.bins;
}

export default {
  step: {
    name: 'Patterns',
    icon: ChartSpline,
    isDone: () => integratedSeries.shown?.standing?.kind === 'current',
    panel: PatternsPanel,
  },
  sections: [{ steps: ['Patterns'], order: 10, when: hasGeometry, component: IntegrationSection }],
  plots: [
    { steps: ['Correct', 'Geometry', 'Patterns'], title: 'Pattern', when: hasGeometry, component: PatternPlot },
    { steps: ['Patterns'], title: 'Combined', when: isCombined, component: CombinedPlot },
  ],
  views: [
    { title: 'Unwrapped', component: UnwrappedView },
    { title: 'Waterfall', component: WaterfallView },
  ],
} satisfies Feature;
