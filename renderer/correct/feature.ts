import Sliders from '@lucide/svelte/icons/sliders-horizontal';
import type { Feature } from '../workspace/feature.ts';
import CorrectPanel from './CorrectPanel.svelte';
import Details from './Details.svelte';

export default {
  step: {
    name: 'Correct',
    icon: Sliders,
    isDone: ({ dark, flat, solidAngle, polarization, beamPath, distortion, warp }) =>
      [dark, flat, solidAngle, polarization, beamPath, distortion, warp].some(({ enabled }) => enabled),
    panel: CorrectPanel,
  },
  sections: [{ steps: ['Correct'], order: 1000, component: Details }],
} satisfies Feature;
