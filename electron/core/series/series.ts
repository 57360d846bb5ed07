import { basename } from 'node:path';
import { FiducialError } from '../../contract/errors.ts';
import { withReadOptions, type ReadOptions } from '../../contract/read-options.ts';
import type { Recipe, Shape } from '../../contract/recipe.ts';
import { splitInput } from '../files/inputs.ts';
import { checkLimits, countFrames, type Images, type Role, type Run } from '../formats/format.ts';
import { checkRuns, isUnchecked } from '../formats/runs.ts';
import type { FramePlan } from '../native/file-types.ts';
import { shorten } from '../shorten.ts';
import { gapsInNumbering, listSeries, mixedNames } from './list-files.ts';
import { openParts } from './open-parts.ts';

/**
 * Frames of one shape and type, from one file or many. The first file's header speaks for all.
 * Selecting frames checks their files, which may change `runs`, `frames`, `files` and `warnings`.
 */
export interface Series extends Omit<Images, 'linkedFiles'> {
  name: string;
  /** The first input, for messages. */
  source: string;
  /** Missing ones included. */
  frames: number;
  files: string[];
  /** What single files gave cause for. `warnings` sums these up, and names the missing frames. */
  fileWarnings: string[];
}

const mostListed = 20;
/** A series of up to this many frames is checked whole even when it may be put off. */
const mostCheckedAtOnce = 64;

function describeRange(first: number, count: number): string {
  return count === 1 ? `Frame ${first} has` : `Frames ${first} to ${first + count - 1} have`;
}

function missingWarnings(runs: Run[]): string[] {
  const warnings: string[] = [];
  let first = 0;
  for (const run of runs) {
    if ('missing' in run) warnings.push(`${describeRange(first, run.count)} no data (${run.missing}).`);
    first += run.count;
  }
  return shorten(warnings, mostListed, 'ranges of frames have no data.');
}

/** Looks at the files of the frames `start` to `end - 1`, where that has been put off. */
export function checkFrames(series: Series, start = 0, end = Infinity): void {
  const { runs, linkedFiles, warnings } = checkRuns(series.runs, start, end);
  const frames = countFrames(runs);
  checkLimits(series.source, series.rows, series.columns, frames);
  series.runs = runs;
  series.frames = frames;
  if (linkedFiles.length > 0) series.files = [...new Set([...series.files, ...linkedFiles])];
  series.fileWarnings = series.fileWarnings.concat(warnings);
  series.warnings = [
    ...shorten(series.fileWarnings, mostListed, 'warnings about single files.'),
    ...missingWarnings(runs),
  ];
}

export const isChecked = (series: Series): boolean => !series.runs.some(isUnchecked);

/** With `lazily`, the files of a long series are checked when their frames are selected. */
export function openSeries(inputs: string[], role: Role = 'series', { lazily = false } = {}): Series {
  const { inputs: parts, groups, first, opened, runs, files } = openParts(listSeries(inputs), role);
  const { images } = first;
  const series: Series = {
    ...images,
    name: basename(splitInput(first.input).file) + (parts.length > 1 ? ` and ${parts.length - 1} more` : ''),
    source: first.input,
    frames: countFrames(runs),
    runs,
    files,
    simulated: opened.some(({ simulated }) => simulated),
    fileWarnings: [
      ...mixedNames(inputs, groups),
      ...gapsInNumbering(parts),
      ...opened.flatMap(({ warnings }) => warnings),
    ],
  };
  checkLimits(first.input, images.rows, images.columns, series.frames);
  checkFrames(series, 0, lazily && series.frames > mostCheckedAtOnce ? 1 : Infinity);
  // With no frame at all, this refuses before anything is allocated for one.
  if (series.runs.every((run) => 'missing' in run)) selectChecked(series, 0, series.frames);
  return series;
}

/** A dark, flat or mask of a colour or multi-channel series is read as the series is, unless it says otherwise. */
export function readLike(series: Pick<Series, 'source'>, input: string, role: Role): string {
  const { component, channel, levels } = splitInput(series.source).options ?? {};
  // A flat divides, so its values keep their zero.
  const inherited: ReadOptions = { component, channel, levels: role === 'dark' ? levels : undefined };
  return withReadOptions(input, { ...inherited, ...splitInput(input).options });
}

export const shapeOf = ({ rows, columns }: Pick<Series, 'rows' | 'columns'>): Shape => [rows, columns];

export function requireShape(series: Series, what: string, [rows, columns]: Shape): void {
  if (series.rows === rows && series.columns === columns) return;
  throw new FiducialError(
    'shape-mismatch',
    `${series.source}: this ${what} is ${series.rows} × ${series.columns} pixels, but the frames are ` +
      `${rows} × ${columns} (rows × columns).`,
  );
}

export interface Selection {
  plan: FramePlan;
  /** The number in the series of each of the plan's frames. */
  indices: number[];
  missing: number[];
}

function slice(series: Series, start: number, end: number): Selection {
  const { dtype, rows, columns } = series;
  const selection: Selection = { plan: { dtype, rows, columns, runs: [] }, indices: [], missing: [] };
  let position = 0;
  for (const run of series.runs) {
    const from = Math.max(start, position);
    const to = Math.min(end, position + run.count);
    for (let index = from; index < to; index++) ('missing' in run ? selection.missing : selection.indices).push(index);
    if (from < to && 'source' in run) {
      selection.plan.runs.push({ ...run, first: run.first + from - position, count: to - from });
    }
    position += run.count;
    if (position >= end) break;
  }
  return selection;
}

function selectChecked(series: Series, start: number, end: number): Selection {
  if (start >= end || end > series.frames) {
    const cause = `the frames ${start}:${end} cannot be taken from a series that runs from 0 to ${series.frames - 1}`;
    throw new FiducialError('bad-option', `${series.source}: ${cause}.`);
  }
  const selection = slice(series, start, end);
  if (selection.indices.length > 0) return selection;
  let position = 0;
  const run = series.runs.find(({ count }) => (position += count) > start);
  const reason = run && 'missing' in run ? run.missing : series.source;
  throw new FiducialError('unreadable-file', `${describeRange(start, end - start)} no data (${reason}).`);
}

/** The frames in a range that have data. There is at least one. Earlier files are checked too, for the numbering. */
export function selectFrames(series: Series, range: Recipe['series']['frames']): Selection {
  if (!isChecked(series)) checkFrames(series, 0, range?.end ?? Infinity);
  return selectChecked(series, range?.start ?? 0, range?.end ?? series.frames);
}

/** For the viewer, which cannot wait for the earlier files of a long series to be checked. */
export function planOfFrame(series: Series, index: number): FramePlan {
  if (!isChecked(series)) checkFrames(series, index, index + 1);
  return selectChecked(series, index, index + 1).plan;
}

export function planOfFirstFrame(series: Series): FramePlan {
  for (;;) {
    const at = series.runs.findIndex((run) => !('missing' in run));
    const [run, index] = [series.runs[at], countFrames(series.runs.slice(0, at))];
    if (!run) return selectChecked(series, 0, series.frames).plan;
    if (!isUnchecked(run)) return selectChecked(series, index, index + 1).plan;
    checkFrames(series, index, index + 1);
  }
}

/** Those that are known so far. */
export function missingFramesOf({ runs }: Series): number[] {
  const missing: number[] = [];
  let position = 0;
  for (const run of runs) {
    if ('missing' in run) for (let index = 0; index < run.count; index++) missing.push(position + index);
    position += run.count;
  }
  return missing;
}
