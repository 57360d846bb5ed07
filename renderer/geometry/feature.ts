import Crosshair from '@lucide/svelte/icons/crosshair';
import type { Feature } from '../workspace/feature.ts';
import GeometryPanel from './GeometryPanel.svelte';
import GuideOverlay from './GuideOverlay.svelte';

export default {
  step: { name: 'Geometry', icon: Crosshair, isDone: ({ geometry }) => geometry !== null, panel: GeometryPanel },
  overlays: [{ steps: ['Geometry'], component: GuideOverlay }],
} satisfies Feature;
