import { framesIn } from '../../model/frame-ranges.ts';
import type { MapsReport } from '../../model/summaries/maps.ts';
import type { Gathered } from '../analysis/statistics/gather.ts';
import { writePartial } from '../analysis/statistics/partials.ts';
import { deriveStatistics, reduceSeries } from '../analysis/statistics/reduce.ts';
import { selectFrames } from '../frames/series/series.ts';
import { digestArrays } from './digests.ts';
import { defineJob, requireDestination, type Outcome } from './job.ts';
import { deliverMaps } from './maps.ts';

interface Statistics extends Pick<Gathered, 'shares'> {
  frames: number;
  missingFrames: number[];
  /** Absent for a partial. */
  report?: MapsReport;
}

export const reduceJob = defineJob(
  'reduce',
  async (recipe, { partial, intensities }, context): Promise<Outcome<Statistics>> => {
    const prepared = await context.prepare(recipe);
    const { missing: missingFrames } = selectFrames(prepared.series, recipe.series.frames);
    if (partial) {
      const reduced = await reduceSeries(prepared, context);
      await writePartial(requireDestination(context).file, prepared, reduced, context.publish);
      context.notify(reduced.notices);
      const frames = framesIn(reduced.used);
      const { moments, line } = reduced.totals;
      return {
        answer: { frames, missingFrames, shares: reduced.shares },
        summary: { frames },
        digests: () => digestArrays({ moments, ...line }),
      };
    }
    const derived = await deriveStatistics(prepared, context, intensities);
    const { answer: report, maps, ...outcome } = await deliverMaps(derived, { ...context, standing: prepared.notices });
    return {
      ...outcome,
      answer: { frames: report.framesUsed.series ?? 0, missingFrames, shares: derived.shares, report },
      // A file that the user named is an output. One in Fiducial's folder belongs to the work.
      maps: context.out ? undefined : maps,
    };
  },
);
