import { posix } from 'node:path';
import { FiducialError } from '../../model/errors.ts';
import { framesIn } from '../../model/frame-ranges.ts';
import type { JobName } from '../../model/jobs.ts';
import { noticesOf, warning } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { FrameRange } from '../../model/recipe/maps.ts';
import type { MapsReport } from '../../model/summaries/maps.ts';
import { mergePartials, recipeOfPartials } from '../analysis/statistics/partials.ts';
import { statisticsMaps } from '../analysis/statistics/reduce.ts';
import { checkParts, doubtsAbout, readParts, recipeOfParts, type PartList } from '../parts/agreement.ts';
import { joinedColumn, joinedContents, rowsIn } from '../parts/join.ts';
import { isPlane, writeJoined } from '../parts/stack.ts';
import { digestDatasets } from './digests.ts';
import { defineJob, requireDestination, type JobContext, type Outcome } from './job.ts';
import { deliverMaps } from './maps.ts';

interface Merged {
  /** The job that made the parts. */
  job: JobName;
  frames: number;
  gaps: FrameRange[];
  patterns?: number;
  report?: MapsReport;
}

export const notVirtual = (): FiducialError =>
  new FiducialError('bad-option', 'Statistics are added up, so they cannot be joined as a virtual dataset.');

/** The recipe of the whole series that the files hold parts of. */
export function recipeOfMerge(files: string[]): Recipe {
  const parts = readParts(files);
  return parts ? recipeOfParts(parts) : recipeOfPartials(files);
}

async function joinParts(parts: PartList, isVirtual: boolean, context: JobContext): Promise<Outcome<Merged>> {
  const [{ file }, [{ job, recipe }]] = [requireDestination(context), parts];
  const { gaps, conflicts } = checkParts(parts);
  const doubts = doubtsAbout(parts);
  // The conflicts that a part records were allowed when it was made.
  const recorded = new Set(parts.flatMap(({ notices }) => notices.map(({ code }) => code)));
  const told = doubts.map((each) =>
    each.severity === 'conflict' && recorded.has(each.code) ? { ...each, severity: 'warning' as const } : each,
  );
  const contents = await joinedContents(parts, file, [...doubts, ...conflicts]);
  const rows = parts.reduce((sum, part) => sum + rowsIn(part), 0);
  const isCombined = job === 'integrate' && recipe.integration.combine !== null;
  const frames = isCombined ? joinedColumn(parts, '/entry/data/frame_count').reduce((sum, each) => sum + each) : rows;
  const missing = framesIn(parts.map(({ range }) => range)) - frames;
  const leftOut = missing > 0 && warning('frames-missing', `${missing} frames have no data and were left out.`);
  context.notify(noticesOf(conflicts, told, leftOut));

  const sources = parts.map((part) => ({ file: part.file, units: rowsIn(part), planes: part.planes, isVirtual }));
  const write = (temporary: string): Promise<void> => writeJoined({ ...contents, file: temporary }, sources, context);
  await context.publish([{ path: file, write }]);
  const planes = contents.datasets.filter(isPlane).map(({ path }) => posix.basename(path));
  return {
    answer: { job, frames, gaps, patterns: job === 'integrate' ? rows : undefined },
    summary: { frames },
    digests: () => digestDatasets(file, planes, context),
  };
}

export const mergeJob = defineJob(
  'merge',
  async (_recipe, { partials, isVirtual = false }, context): Promise<Outcome<Merged>> => {
    const parts = readParts(partials);
    if (parts) return { ...(await joinParts(parts, isVirtual, context)), alsoRead: partials };
    if (isVirtual) throw notVirtual();
    const merged = await mergePartials(partials, context);
    const { answer: report, ...outcome } = await deliverMaps(await statisticsMaps(merged), context);
    return {
      ...outcome,
      maps: undefined,
      answer: { job: 'reduce', report, frames: framesIn(merged.used), gaps: merged.gaps },
      alsoRead: partials,
    };
  },
);
