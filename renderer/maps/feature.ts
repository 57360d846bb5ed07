import Grid from '@lucide/svelte/icons/grid-3x3';
import type { Feature } from '../workspace/feature.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import DefectThresholds from './DefectThresholds.svelte';
import EmptyPanel from './EmptyPanel.svelte';
import FrameStrip from './FrameStrip.svelte';
import FramesPlot from './FramesPlot.svelte';
import JungfrauSection from './JungfrauSection.svelte';
import LinearitySection from './LinearitySection.svelte';
import MapsPanel from './MapsPanel.svelte';
import { defectsFile } from './maps.svelte.ts';
import TransferPlots from './TransferPlots.svelte';

const hasDefects = (): boolean => Boolean(workspace.work && defectsFile(workspace.work.recipe));
const hasTransfer = (): boolean => Boolean(workspace.work?.recipe.maps.results.transfer);

export default {
  step: {
    name: 'Maps',
    icon: Grid,
    isDone: ({ maps }) => Object.values(maps.results).some(Boolean),
    panel: MapsPanel,
    emptyPanel: EmptyPanel,
  },
  strip: FrameStrip,
  sections: [
    { steps: ['Correct'], order: 10, component: LinearitySection },
    {
      steps: ['Correct'],
      order: 11,
      component: JungfrauSection,
      when: () => workspace.series?.dtype === 'uint16' || Boolean(workspace.work?.recipe.jungfrau.enabled),
    },
  ],
  plots: [
    { steps: ['Maps'], title: 'Defects', component: DefectThresholds, when: hasDefects },
    { steps: ['Maps'], title: 'Transfer', component: TransferPlots, when: hasTransfer },
    { steps: ['Maps'], title: 'Frames', component: FramesPlot },
  ],
} satisfies Feature;
