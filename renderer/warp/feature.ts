import type { Feature } from '../workspace/feature.ts';
import DistortionSection from './DistortionSection.svelte';
import { holeGrid } from './hole-grid.svelte.ts';
import HoleOverlay from './HoleOverlay.svelte';
import HoleResiduals from './HoleResiduals.svelte';
import WarpSection from './WarpSection.svelte';

const isMeasured = (): boolean => holeGrid.measurement !== undefined;

export default {
  sections: [
    { steps: ['Correct'], order: 22, component: DistortionSection },
    { steps: ['Correct'], order: 23, component: WarpSection },
  ],
  reset: () => (holeGrid.pixelSize = undefined),
  overlays: [{ steps: ['Correct'], when: isMeasured, component: HoleOverlay }],
  plots: [{ steps: ['Correct'], when: isMeasured, title: 'Holes', component: HoleResiduals }],
} satisfies Feature;
