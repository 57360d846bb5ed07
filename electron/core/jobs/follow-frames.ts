// Integrates frames as a detector writes them. The detector's files are only ever read, and never locked.
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FiducialError, toFailure } from '../../model/errors.ts';
import type { FrameValue } from '../../model/frame-values.ts';
import type { JobParams } from '../../model/jobs.ts';
import { warning } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import { groupsOfFrames, type Group } from '../analysis/integration/groups.ts';
import { GrowingPatterns } from '../analysis/integration/growing-file.ts';
import type { IntegratedSeries, Patterns } from '../analysis/integration/integrate.ts';
import { cellsOf, type Matrix } from '../analysis/integration/matrix.ts';
import { patternOutputs, placesOf } from '../analysis/integration/pattern-file.ts';
import { integrateGroups } from '../analysis/integration/stepwise.ts';
import { PatternTally } from '../analysis/integration/tally.ts';
import { cpuDevice } from '../base/devices.ts';
import { isTemplate } from '../base/files/name-template.ts';
import type { Prepared } from '../correct/prepared.ts';
import { catchUp } from '../frames/series/follow.ts';
import { missingFramesOf, planOfFrames } from '../frames/series/series.ts';
import { requireDestination, type Following, type JobContext } from './job.ts';

type Task = JobContext & { prepared: Prepared; matrix: Matrix };
type Format = JobParams<'integrate'>['format'];

const lookEveryMs = 100;
/** Setting a GPU up for a few frames takes longer than the CPU does, and now and then seconds. The bits are the same. */
const mostPixelsOnCpu = 2 ** 25;
const valuesAtOnce = 2 ** 20;

/** Each pattern takes its place as soon as it is whole, and stays there however the job ends. */
class LiveOutput {
  readonly files = new Set<string>();
  private growing?: GrowingPatterns;
  /** A growing file cannot take further datasets, so it has the values that were known at its start. */
  private names?: string[];

  constructor(private readonly format: Format) {}

  private valuesOf({ frameValues }: Prepared): FrameValue[] {
    const values = frameValues(this.names ?? 'all');
    this.names ??= values.map(({ name }) => name);
    return values;
  }

  async add(task: Task, groups: Group[], patterns: Patterns): Promise<void> {
    const [{ format }, { prepared, matrix }] = [this, task];
    if (format === 'waterfall') return;
    const [{ file }, values] = [requireDestination(task), this.valuesOf(prepared)];
    if (format !== 'hdf5') {
      const target = { file, format, prepared, matrix, values };
      const places = placesOf(target, groups);
      const again = places.find(({ path }) => this.files.has(path));
      if (again)
        throw new FiducialError('bad-option', `${again.path}: is the name of two patterns. Put {index} into it.`);
      await task.publishNow(patternOutputs(target, places, (at) => Promise.resolve({ patterns, at })));
      for (const { path } of places) this.files.add(path);
      return;
    }
    if (this.growing) return this.growing.add(prepared, groups, values, patterns);
    const write = (temporary: string): void => {
      this.growing = new GrowingPatterns(temporary, prepared, matrix, groups, values);
      this.growing.add(prepared, groups, values, patterns);
    };
    await task.publishNow([{ path: file, write }], prepared.files);
  }

  close(): void {
    this.growing?.close();
  }
}

/** The frames from `next` on that make whole patterns. Missing frames at the end may yet come, and so may a group's rest. */
function readyGroups({ series, recipe }: Prepared, next: number, isLast: boolean): Group[] {
  const { start = 0, end = null } = recipe.series.frames ?? {};
  const { combine } = recipe.integration;
  const missing = new Set(missingFramesOf(series));
  const available = Math.min(series.frames, end ?? Infinity);
  const indices = Array.from({ length: Math.max(0, available - next) }, (_, at) => next + at).filter(
    (frame) => !missing.has(frame),
  );
  const groups = groupsOfFrames(indices, combine, start);
  const isWhole = combine !== 'all' && ((indices.at(-1) ?? 0) + 1 - start) % (combine ?? 1) === 0;
  return isLast || isWhole ? groups : groups.slice(0, -1);
}

export async function followFrames(
  first: Task,
  { quietSeconds, stop, onWaterfall }: Following,
  recipe: Recipe,
  format: Format,
): Promise<IntegratedSeries & { files?: string[] }> {
  const { matrix, signal } = first;
  const { combine } = recipe.integration;
  const { start = 0, end = null } = recipe.series.frames ?? {};
  const isText = format !== 'hdf5' && format !== 'waterfall';
  if (isText && combine !== 'all' && !isTemplate(requireDestination(first).file)) {
    throw new FiducialError('bad-option', `Each pattern needs a name of its own, as in {name}-{index}.${format}.`);
  }
  const folder = first.out && dirname(first.out.file);
  if (format === 'hdf5' && recipe.series.files.some(({ file }) => file === folder))
    throw new FiducialError(
      'bad-option',
      `${first.out?.file}: would be taken for a frame of the folder that is followed. Write it elsewhere.`,
    );
  const { series } = await first.cache.preparer.open(recipe.series);
  const [output, tally] = [
    new LiveOutput(format),
    new PatternTally(matrix, start, combine === 'all' ? 1 : (combine ?? 1)),
  ];
  let [task, next, seen, lastChange] = [first, start, '', Date.now()];
  const missing = (): number[] =>
    missingFramesOf(task.prepared.series).filter((frame) => frame >= start && frame < next);
  const fileBefore = (frame: number): string | undefined =>
    frame > start ? planOfFrames(task.prepared.series, [frame - 1]).stretches[0]?.file : undefined;
  let lastFile: string | undefined;
  const take = async (isLast: boolean): Promise<void> => {
    // Frames go by their places among the names, which a latecomer shifts.
    if (fileBefore(next) !== lastFile) {
      const cause = 'a file that comes before it has arrived or gone since it was integrated';
      throw new FiducialError('unreadable-file', `${lastFile}: ${cause}. Integrate the series again once it is whole.`);
    }
    const [groups, step] = [readyGroups(task.prepared, next, isLast), Math.ceil(valuesAtOnce / cellsOf(matrix))];
    for (let at = 0; at < groups.length; at += step) {
      const some = groups.slice(at, at + step);
      const isFew = some.flat().length * series.rows * series.columns <= mostPixelsOnCpu;
      const devices = isFew ? [cpuDevice()] : task.devices;
      const patterns = await integrateGroups({ ...task, devices, onProgress: undefined }, some);
      await output.add(task, some, patterns);
      tally.add(some, patterns);
      next = (some.at(-1)?.at(-1) ?? next) + 1;
      lastFile = fileBefore(next);
      onWaterfall?.(() => tally.waterfall(missing().length));
      task.onProgress?.(next - start, series.frames - start + 1);
    }
  };

  let [isPrepared, incomplete] = [true, undefined as string | undefined];
  try {
    for (let isLast = false; !isLast;) {
      if (isPrepared) await take(false);
      const state = `${series.frames} ${missingFramesOf(task.prepared.series).length}`;
      if (state !== seen) [seen, lastChange] = [state, Date.now()];
      isLast = stop?.aborted === true || next >= (end ?? Infinity) || Date.now() - lastChange > 1000 * quietSeconds;
      if (!isLast) await sleep(lookEveryMs, undefined, { signal });
      try {
        isPrepared = false;
        incomplete = catchUp(series, recipe.series.files);
        task = { ...task, prepared: await first.prepare(recipe, { forPatterns: true, isGrowing: true }) };
        isPrepared = true;
      } catch (error) {
        // The writer may be in the middle of a frame, or of a row of its table.
        if (isLast || ['fault', 'conflict'].includes(toFailure(error).code)) throw error;
      }
    }
    await take(true);
  } finally {
    output.close();
  }
  if (next === start)
    throw new FiducialError('unreadable-file', `${series.source}: no frame came that could be integrated.`);
  first.notify([...series.notices, ...task.prepared.notices].filter(({ severity }) => severity !== 'conflict'));
  if (incomplete) first.notify([warning('being-written', 'is not whole yet, and was left out.', { file: incomplete })]);
  next = Math.min(series.frames, end ?? Infinity);
  const waterfall = tally.waterfall(missing().length);
  return { ...tally.gaps, waterfall, missingFrames: missing(), ...(isText && { files: [...output.files] }) };
}
