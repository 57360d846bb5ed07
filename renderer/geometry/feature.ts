import Crosshair from '@lucide/svelte/icons/crosshair';
import type { Feature } from '../workspace/feature.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import GeometryPanel from './GeometryPanel.svelte';
import GuideOverlay from './GuideOverlay.svelte';
import HandworkOverlay from './HandworkOverlay.svelte';
import { poniImport } from './poni-import.svelte.ts';
import ResidualPlot from './ResidualPlot.svelte';
import { ringTool } from './ring-tool.svelte.ts';
import RingOverlay from './RingOverlay.svelte';

/** Without a calibrant, the rings are drawn where the image's strongest ones should lie. */
function predictsRings(): boolean {
  const recipe = workspace.work?.recipe;
  return Boolean(recipe?.geometry?.wavelength && recipe.calibration.calibrant) && poniImport.candidates.length === 0;
}

export default {
  step: { name: 'Geometry', icon: Crosshair, isDone: ({ geometry }) => geometry !== null, panel: GeometryPanel },
  overlays: [
    { steps: ['Geometry'], when: () => !predictsRings(), component: GuideOverlay },
    { steps: ['Geometry'], when: predictsRings, component: RingOverlay },
    { steps: ['Geometry'], component: HandworkOverlay },
  ],
  plots: [{ steps: ['Geometry'], when: predictsRings, title: 'Residuals', component: ResidualPlot }],
  tool: (step) => (step === 'Geometry' && ringTool.mode ? ringTool : undefined),
} satisfies Feature;
