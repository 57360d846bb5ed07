import Crosshair from '@lucide/svelte/icons/crosshair';
import { fitOf } from '../../electron/model/results/work.ts';
import type { Feature } from '../workspace/feature.ts';
import GeometryPanel from './GeometryPanel.svelte';
import GuideOverlay from './GuideOverlay.svelte';
import HandworkOverlay from './HandworkOverlay.svelte';
import ResidualPlot from './ResidualPlot.svelte';
import RingOverlay from './RingOverlay.svelte';
import { predictsRings } from './measure-rings.svelte.ts';
import { ringTool } from './ring-tool.svelte.ts';

export default {
  step: {
    name: 'Geometry',
    icon: Crosshair,
    isDone: ({ geometry }) => geometry !== null,
    results: (work) => work.results.filter((result) => result === fitOf(work)),
    panel: GeometryPanel,
  },
  overlays: [
    { steps: ['Geometry'], when: () => !predictsRings(), component: GuideOverlay },
    { steps: ['Geometry'], when: predictsRings, component: RingOverlay },
    { steps: ['Geometry'], component: HandworkOverlay },
  ],
  plots: [{ steps: ['Geometry'], when: predictsRings, title: 'Residuals', component: ResidualPlot }],
  reset: () => (ringTool.mode = undefined),
  tool: (step) => (step === 'Geometry' && ringTool.mode ? ringTool : undefined),
} satisfies Feature;
