import Crosshair from '@lucide/svelte/icons/crosshair';
import { fitOf } from '../../electron/model/results/work.ts';
import type { Feature } from '../workspace/feature.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import GeometryPanel from './GeometryPanel.svelte';
import GuideOverlay from './GuideOverlay.svelte';
import HandworkOverlay from './HandworkOverlay.svelte';
import ResidualPlot from './ResidualPlot.svelte';
import RingOverlay from './RingOverlay.svelte';
import { calibrator } from './calibration.svelte.ts';
import { poniImport } from './poni-import.svelte.ts';
import { ringTool } from './ring-tool.svelte.ts';

/** Without a calibrant, the rings are drawn where the image's strongest ones should lie. */
function predictsRings(): boolean {
  const recipe = workspace.work?.recipe;
  return Boolean(recipe?.geometry?.beam.wavelength && calibrator.calibrant) && poniImport.candidates.length === 0;
}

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
