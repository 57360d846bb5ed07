import Sliders from '@lucide/svelte/icons/sliders-horizontal';
import type { Feature } from '../workspace/feature.ts';
import CorrectPanel from './CorrectPanel.svelte';

export default {
  step: {
    name: 'Correct',
    icon: Sliders,
    isDone: ({ dark, flat, solidAngle, polarization }) =>
      [dark, flat, solidAngle, polarization].some(({ enabled }) => enabled),
    panel: CorrectPanel,
  },
} satisfies Feature;
