import type { FrameRun } from '../native/file-types.ts';
import type { Images, Run, UncheckedRun } from './format.ts';

export const isUnchecked = (run: Run): run is UncheckedRun => 'check' in run;

/** Splits a run round the frames that have no data. `reasons` counts frames from the run's start. */
export function runsByReason(run: FrameRun, reasons: Map<number, string>): Run[] {
  if (reasons.size === 0) return [run];
  const runs: Run[] = [];
  for (let start = 0, end = 1; start < run.count; start = end++) {
    const missing = reasons.get(start);
    while (end < run.count && reasons.get(end) === missing) end++;
    runs.push(missing ? { count: end - start, missing } : { ...run, first: run.first + start, count: end - start });
  }
  return runs;
}

/** Changes each run that has data, and each that an unchecked one will turn out to hold. */
export function mapRuns(runs: Run[], change: (run: FrameRun) => FrameRun): Run[] {
  return runs.map((run) => {
    if (!isUnchecked(run)) return 'missing' in run ? run : change(run);
    const check = (): ReturnType<UncheckedRun['check']> => {
      const found = run.check();
      return { ...found, runs: mapRuns(found.runs, change) };
    };
    return { count: run.count, check };
  });
}

/** Joins a run to the last one where it goes on from there. */
function append(runs: Run[], run: Run): void {
  const last = runs.at(-1);
  const goesOn =
    last &&
    ('source' in last && 'source' in run
      ? last.source === run.source && last.first + last.count === run.first
      : 'missing' in last && 'missing' in run && last.missing === run.missing);
  if (goesOn) runs[runs.length - 1] = { ...last, count: last.count + run.count };
  else runs.push(run);
}

/** Checks the runs that hold any of the frames `start` to `end - 1`, and gives what that brought to light. */
export function checkRuns(runs: Run[], start = 0, end = Infinity): Pick<Images, 'runs' | 'linkedFiles' | 'warnings'> {
  const result: ReturnType<typeof checkRuns> = { runs: [], linkedFiles: [], warnings: [] };
  let position = 0;
  const visit = (run: Run): void => {
    if (isUnchecked(run) && position < end && position + run.count > start) {
      const { runs: found, linkedFiles = [], warnings = [] } = run.check();
      for (const file of linkedFiles) result.linkedFiles.push(file);
      for (const warning of warnings) result.warnings.push(warning);
      found.forEach(visit);
    } else {
      append(result.runs, run);
      position += run.count;
    }
  };
  runs.forEach(visit);
  return result;
}
