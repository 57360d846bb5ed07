// Recognises the detector of new frames among the saved runs.
import { approvedTag, maybeSameDetector, type DetectorIdentity, type RunSummary } from '../../model/runs.ts';
import { select } from './queries.ts';
import type { RunStore } from './store.ts';

/** Newest first. */
function runsOfShape(store: RunStore, { shape }: DetectorIdentity): Promise<RunSummary[]> {
  return store.database.read((database) =>
    select(database, 'frame_rows = ? AND frame_columns = ? AND deleted_at IS NULL', ...shape),
  );
}

export async function lastSerialNumber(store: RunStore, identity: DetectorIdentity): Promise<string | null> {
  const runs = await runsOfShape(store, identity);
  return runs.find((run) => run.serialNumber !== null && maybeSameDetector(run, identity))?.serialNumber ?? null;
}

/** The last approved geometry of each detector that these frames may have come from, newest first. */
export async function approvedRuns(store: RunStore, identity: DetectorIdentity): Promise<RunSummary[]> {
  const runs = await runsOfShape(store, identity);
  const ofModel = runs.filter((run) => maybeSameDetector(run, { ...identity, serialNumber: null }));
  const serials = new Set([identity, ...ofModel].flatMap(({ serialNumber }) => serialNumber ?? []));
  const [onlySerial = null] = serials.size === 1 ? serials : [];
  const latest = new Map<string | null, RunSummary>();
  for (const run of runs.filter((each) => maybeSameDetector(each, identity))) {
    // Among several detectors of one model, a run with no serial number may be of any.
    const serial = run.serialNumber ?? onlySerial;
    const isKnown = identity.serialNumber === null || serial === identity.serialNumber;
    const isOffered = run.tags.includes(approvedTag) && run.relation !== 'rerun' && 'distance' in run.figures;
    if (isKnown && isOffered && !latest.has(serial)) latest.set(serial, run);
  }
  return [...latest.values()];
}
