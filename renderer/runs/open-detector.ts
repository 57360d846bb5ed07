import { maybeSameDetector, type DetectorIdentity } from '../../electron/model/runs.ts';
import type { SeriesSummary } from '../../electron/model/series.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { runs } from './runs.svelte.ts';

export function detectorOf({ detector, header, rows, columns, simulated }: SeriesSummary): DetectorIdentity {
  return { detector, serialNumber: header.serialNumber?.value ?? null, shape: [rows, columns], simulated };
}

/** That of the open frames. Where they state no serial number, the run that the work came from may. */
export function openDetector(): DetectorIdentity | undefined {
  const stated = workspace.series && detectorOf(workspace.series);
  const run = runs.origin;
  return stated && run && maybeSameDetector(stated, run)
    ? { ...stated, serialNumber: stated.serialNumber ?? run.serialNumber }
    : stated;
}
