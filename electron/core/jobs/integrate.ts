import { createHash } from 'node:crypto';
import type { PatternFormat } from '../../model/jobs.ts';
import { conflict, noticesOf, warning, type Notice } from '../../model/notice.ts';
import { secondBinsOf } from '../../model/units/radial-units.ts';
import { patternWork, type PartGaps } from '../analysis/integration/division.ts';
import { integrateSeries, type IntegratedSeries, type Patterns } from '../analysis/integration/integrate.ts';
import { appliedIn, integratedContents, integratedPaths } from '../analysis/integration/integrated-file.ts';
import { cellsOf, horizonNotice, type Matrix } from '../analysis/integration/matrix.ts';
import { patternOutputs, placesOf, requireTextSettings } from '../analysis/integration/pattern-file.ts';
import { requireScannable } from '../analysis/integration/scan.ts';
import { Stepwise, type Step } from '../analysis/integration/stepwise.ts';
import { addToHash } from '../base/files/hashing.ts';
import { native } from '../base/native/addon.ts';
import type { Hdf5Contents, Hdf5Dataset } from '../base/native/file-types.ts';
import type { Prepared } from '../correct/prepared.ts';
import type { Span } from '../parts/course.ts';
import { writeManyFiles } from '../parts/many-files.ts';
import { continued, writeStack } from '../parts/stack.ts';
import { digestDatasets, digestValue } from './digests.ts';
import { followFrames } from './follow-frames.ts';
import { defineJob, requireDestination, type JobContext, type Outcome } from './job.ts';

interface Integrated extends IntegratedSeries, Pick<Matrix, 'range' | 'azimuthRange'> {
  corrections: string[];
  errorModel: string;
  /** Of patterns as text. */
  files?: string[];
}

const digested = ['intensity', 'sigma', 'count'] as const;

type Task = JobContext & { prepared: Prepared; matrix: Matrix };

/** Integrates the patterns while their files are being written. */
async function integrateToText(
  task: Task,
  format: PatternFormat,
): Promise<IntegratedSeries & { files: string[]; digests?: Record<string, string> }> {
  const { prepared, matrix } = task;
  const steps = new Stepwise(task);
  const own = { notices: prepared.notices, isAlone: steps.groups.length === 1 && matrix.sectors.length <= 1 };
  const heading = (task.whole?.heading as typeof own | undefined) ?? own;
  const target = {
    ...{ file: requireDestination(task).file, format, matrix, values: prepared.frameValues() },
    prepared: { ...prepared, notices: heading.notices },
  };
  const places = placesOf(target, steps.groups);
  const files = places.map(({ path }) => path);
  task.checkPlaces(files);

  const hashes = digested.map((name) => ({ name, hash: createHash('sha256') }));
  let coming: AsyncGenerator<Step, void> | undefined;
  let held: Step | undefined;
  const patternsAt = async (group: number): Promise<{ patterns: Patterns; at: number }> => {
    if (!held || group >= held.end) {
      held = (await coming?.next())?.value ?? undefined;
      if (!held) throw new Error('A pattern was asked for outside its part.');
      for (const { name, hash } of hashes) addToHash(hash, held.patterns[name]);
    }
    return { patterns: held.patterns, at: group - held.start };
  };
  const outputs = patternOutputs(target, places, patternsAt, heading.isAlone);
  const work = { ...patternWork(task, steps.groups, files.length), heading };
  const { notes, hasWrittenAll } = await writeManyFiles(task, work, outputs, async (span, writeFiles) => {
    coming = steps.stepsOf(span);
    await writeFiles();
    return steps.takeGaps();
  });
  const digests = Object.fromEntries(hashes.map(({ name, hash }) => [name, hash.digest('hex')]));
  return { ...steps.resultOf(notes), files, digests: hasWrittenAll ? digests : undefined };
}

/** As `integrateSeries`, for a detector that moves. */
async function integrateScan(task: Task, file?: string): Promise<IntegratedSeries> {
  const { prepared, matrix, signal, onProgress } = task;
  const steps = new Stepwise(task);
  const { groups } = steps;
  const fill = async (span: Span, hdf5?: Hdf5Contents): Promise<PartGaps> => {
    if (hdf5) native.writeHdf5(hdf5);
    for await (const { start, end, patterns } of steps.stepsOf(span)) {
      const datasets = (['intensity', 'sigma', 'count', 'saturated'] as const).map((name): Hdf5Dataset => ({
        ...{ path: integratedPaths[name], dtype: 'float32', shape: [end - start], data: patterns[name] },
      }));
      if (hdf5) native.writeHdf5({ ...continued(hdf5.file, start), datasets });
    }
    return steps.takeGaps();
  };
  if (file === undefined) return steps.resultOf([await fill({ start: 0, end: groups.length, signal, onProgress })]);
  const contentsOf = (temporary: string): Hdf5Contents => integratedContents(temporary, prepared, matrix, groups);
  return steps.resultOf(await writeStack({ ...task, file }, patternWork(task, groups), contentsOf, fill));
}

/** Frames that were written without their background no longer tell its error from their own. */
function sharedErrorConflict({ recipe, series }: Prepared): Notice | undefined {
  const isCombined = series.frames > 1 && (recipe.integration.combine ?? 1) !== 1;
  if (!isCombined || !series.history?.corrections.some(({ key }) => key === 'background')) return undefined;
  const text =
    'has had a background subtracted, whose error its frames share, so their combined σ would be too small. Combine the raw frames, with that background.';
  return conflict('already-applied', text, { file: series.source });
}

export const integrateJob = defineJob(
  'integrate',
  async (given, { format, frame }, context): Promise<Outcome<Integrated>> => {
    const recipe =
      frame === undefined ? given : { ...given, series: { ...given.series, frames: { start: frame, end: frame + 1 } } };
    const text = format === 'hdf5' || format === 'waterfall' ? undefined : format;
    if (text) requireTextSettings(text, recipe.integration);
    const prepared = await context.prepare(recipe, { forPatterns: true, isGrowing: context.follow !== undefined });
    requireScannable(prepared, context.follow !== undefined);
    const matrix =
      (context.whole?.shared as Matrix | undefined) ??
      (await context.cache.matrices.get(prepared, format === 'hdf5' ? secondBinsOf(recipe.integration) : null));
    context.notify(noticesOf(sharedErrorConflict(prepared), horizonNotice(recipe.integration, matrix)));
    const task = { ...context, prepared, matrix };
    const file = format === 'hdf5' ? requireDestination(context).file : undefined;
    const { digests, ...integrated }: IntegratedSeries & { digests?: Record<string, string> } = context.follow
      ? await followFrames(task, context.follow, recipe, format)
      : text
        ? await integrateToText(task, text)
        : await (prepared.travel ? integrateScan : integrateSeries)(task, file);

    const { waterfall, emptyBins } = integrated;
    const leftOut = warning('empty-bins', `Empty bins were left out: ${emptyBins} of ${cellsOf(matrix)}.`);
    context.notify(noticesOf(text && text !== 'csv' && emptyBins > 0 && leftOut, waterfall.notices));
    const { range, azimuthRange } = matrix;
    const { settings, isStored } = prepared.noise;
    const errorModel = isStored && settings.model !== 'azimuthal' ? 'stored' : settings.model;
    const radial = digestValue([range, azimuthRange]);
    return {
      answer: { ...integrated, range, azimuthRange, corrections: appliedIn(prepared), errorModel },
      summary: { frames: waterfall.frames, emptyBins, range },
      async digests() {
        const own = file ? await digestDatasets(file, [...digested], context) : digests;
        return own ? { ...own, radial } : {};
      },
    };
  },
);
