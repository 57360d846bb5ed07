import { evidenceOf } from '../../electron/model/results/standing.ts';
import type { Feature } from '../workspace/feature.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import ScanPlot from './ScanPlot.svelte';

const isScanFitted = (): boolean => Boolean(workspace.work && evidenceOf(workspace.work).residuals?.frames);

export default {
  plots: [{ steps: ['Geometry'], when: isScanFitted, title: 'Scan', component: ScanPlot }],
} satisfies Feature;
