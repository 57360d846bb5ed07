import Grid from '@lucide/svelte/icons/grid-3x3';
import { hasMaps, mapsOf } from '../../electron/model/results/work.ts';
import type { Feature } from '../workspace/feature.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import DefectThresholds from './DefectThresholds.svelte';
import EmptyPanel from './EmptyPanel.svelte';
import FrameStrip from './FrameStrip.svelte';
import FramesPlot from './FramesPlot.svelte';
import JungfrauSection from './JungfrauSection.svelte';
import LinearitySection from './LinearitySection.svelte';
import MapsPanel from './MapsPanel.svelte';
import TransferPlots from './TransferPlots.svelte';
import { resultWithDefects } from './maps.svelte.ts';

const hasDefects = (): boolean => Boolean(workspace.work && resultWithDefects(workspace.work));
const hasTransfer = (): boolean => Boolean(workspace.work && mapsOf(workspace.work, 'transfer'));

function hasSeveralFrames(): boolean {
  const { darks, flats } = workspace.work?.recipe.maps ?? {};
  return (workspace.series?.frames ?? 1) > 1 || Boolean(darks?.files.length) || Boolean(flats?.files.length);
}

export default {
  step: {
    name: 'Maps',
    icon: Grid,
    isDone: (_recipe, results) => results.some(hasMaps),
    results: ({ results }) => results.filter(hasMaps),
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
    { steps: ['Maps'], title: 'Frames', component: FramesPlot, when: hasSeveralFrames },
  ],
} satisfies Feature;
