import { basename } from 'node:path';
import { FiducialError } from '../../../model/errors.ts';
import { rangesOf } from '../../../model/frame-ranges.ts';
import { formatInput, withReadOptions, type Input, type ReadOptions } from '../../../model/input.ts';
import { shorten, warning, type Notice } from '../../../model/notice.ts';
import type { Recipe, Shape } from '../../../model/recipe.ts';
import type { Header } from '../../../model/series.ts';
import type { FramePlan, FrameStretch, Marking } from '../../base/native/file-types.ts';
import { checkLimits, countFrames, type Images, type Role, type Stretch } from '../formats/format.ts';
import { checkStretches, isUnchecked } from '../formats/stretches.ts';
import { setupQuantityNames } from './file-facts.ts';
import { gapsInNumbering, listSeries, mixedNames } from './list-files.ts';
import { openParts } from './open-parts.ts';

/**
 * Frames of one shape and type, from one file or many. The first file's header speaks for all.
 * Selecting frames checks their files, which may change `stretches`, `frames`, `files` and `notices`.
 */
export interface Series extends Omit<Images, 'linkedFiles' | 'module'> {
  name: string;
  /** The first of its inputs. */
  input: Input;
  /** The same as it is written, for messages. */
  source: string;
  /** Missing ones included. */
  frames: number;
  files: string[];
  /** The first of them, which hold no frames, but masks, parts of the header or frame values. */
  sideFiles: string[];
  /** Those of them that were known when it was opened, whichever frames have been taken since. */
  listedFiles: string[];
  /** How many panels of equal height lie one below the other, each from a file of its own. Absent for one. */
  parts?: number;
  /** What single files gave cause for. `notices` sums these up, and names the missing frames. */
  fileNotices: Notice[];
  /** Of each file, or of a long series' first and last. */
  masksOfFiles: () => Pick<Images, 'ownMasks' | 'channelMasks' | 'hasFrameMasks'>[];
  /** Set by `settleFrameMasks` where masks differ between frames. Its plans may then have a wider type than `dtype`. */
  marking?: Marking;
}

const mostListed = 20;
/** A series of up to this many frames is checked whole even when it may be put off. */
const mostCheckedAtOnce = 64;

function describeRange(first: number, count: number): string {
  return count === 1 ? `Frame ${first} has` : `Frames ${first} to ${first + count - 1} have`;
}

function missingNotices(stretches: Stretch[]): Notice[] {
  const notices: Notice[] = [];
  let first = 0;
  for (const stretch of stretches) {
    if ('missing' in stretch)
      notices.push(warning('frames-missing', `${describeRange(first, stretch.count)} no data (${stretch.missing}).`));
    first += stretch.count;
  }
  return shorten(notices, mostListed, 'ranges of frames have no data.');
}

export const frameFilesOf = ({ files, sideFiles }: Series): string[] => files.slice(sideFiles.length);

export function addSideFiles(series: Pick<Series, 'files' | 'sideFiles'>, files: string[]): void {
  const added = new Set(files);
  if (added.size > 0) for (const known of series.files) added.delete(known);
  if (added.size === 0) return;
  series.sideFiles = [...added, ...series.sideFiles];
  series.files = [...added, ...series.files];
}

/** Looks at the files of the frames `start` to `end - 1`, where that has been put off. */
export function checkFrames(series: Series, start = 0, end = Infinity, numbers = false): void {
  const { stretches, linkedFiles, sideFiles, notices } = checkStretches(series.stretches, start, end, numbers);
  const frames = countFrames(stretches);
  checkLimits(series.source, series.rows, series.columns, frames);
  series.stretches = stretches;
  series.frames = frames;
  if (linkedFiles.length > 0) series.files = [...new Set([...series.files, ...linkedFiles])];
  addSideFiles(series, sideFiles);
  series.fileNotices = series.fileNotices.concat(notices);
  series.notices = [
    ...shorten(series.fileNotices, mostListed, 'warnings about single files.'),
    ...missingNotices(stretches),
  ];
}

/** The same for a range, and for those earlier files that could shift its numbers. */
export function checkRange(series: Series, range: Recipe['series']['frames']): void {
  checkFrames(series, range?.start ?? 0, range?.end ?? Infinity, true);
}

/** Looks at as many files as it takes to be sure of the number of frames. */
export function checkLength(series: Series): void {
  checkFrames(series, Infinity, Infinity, true);
}

export const isChecked = (series: Series): boolean => !series.stretches.some(isUnchecked);

/** With `lazily`, the files of a long series are checked when their frames are selected. */
export function openSeries(inputs: Input[], role: Role = 'series', { lazily = false, isStrict = false } = {}): Series {
  const {
    inputs: parts,
    groups,
    first,
    opened,
    stretches,
    files,
    ...found
  } = openParts(listSeries(inputs), role, isStrict || role !== 'series');
  const { images } = first;
  const others = parts.length * found.filesEach - 1;
  const series: Series = {
    ...images,
    name: basename(first.input.file) + (others > 0 ? ` and ${others} more` : ''),
    ...(images.header.panels && { parts: images.header.panels.value }),
    input: first.input,
    source: formatInput(first.input),
    frames: countFrames(stretches),
    stretches,
    files,
    sideFiles: [],
    listedFiles: files,
    masksOfFiles: () => opened.concat(found.openLast() ?? []),
    simulated: opened.some(({ simulated }) => simulated),
    fileNotices: [
      ...found.notices,
      ...mixedNames(inputs, groups),
      ...gapsInNumbering(parts),
      ...opened.flatMap(({ notices }) => notices),
    ],
  };
  addSideFiles(
    series,
    opened.flatMap(({ sideFiles = [] }) => sideFiles),
  );
  series.listedFiles = series.files;
  checkLimits(series.source, images.rows, images.columns, series.frames);
  checkFrames(series, 0, lazily && series.frames > mostCheckedAtOnce ? 1 : Infinity);
  // With no frame at all, this refuses before anything is allocated for one.
  if (series.stretches.every((stretch) => 'missing' in stretch)) selectChecked(series, 0, series.frames);
  return series;
}

/** A dark, flat or mask of a colour or multi-channel series is read as the series is, unless it says otherwise. */
export function readLike(series: Pick<Series, 'input'>, input: Input, role: Role): Input {
  const { component, channel, levels, empty } = series.input.read ?? {};
  // A flat divides, so its values keep their zero.
  const inherited: ReadOptions = { component, channel, empty, levels: role === 'dark' ? levels : undefined };
  return withReadOptions(input, { ...inherited, ...input.read });
}

export const shapeOf = ({ rows, columns }: Pick<Series, 'rows' | 'columns'>): Shape => [rows, columns];

/** What all plans of a series share. */
export const layoutOf = ({ dtype, rows, columns, marking }: Series): Omit<FramePlan, 'stretches'> =>
  marking ? { dtype: marking.dtype, rows, columns, marking } : { dtype, rows, columns };

export function requireShape(series: Series, what: string, [rows, columns]: Shape): void {
  if (series.rows === rows && series.columns === columns) return;
  throw new FiducialError(
    'shape-mismatch',
    `${series.source}: this ${what} is ${series.rows} × ${series.columns} pixels, but the frames are ` +
      `${rows} × ${columns} (rows × columns).`,
  );
}

export interface FrameSelection {
  plan: FramePlan;
  /** The number in the series of each of the plan's frames. */
  indices: number[];
  missing: number[];
}

function slice(series: Series, start: number, end: number): FrameSelection {
  const selection: FrameSelection = { plan: { ...layoutOf(series), stretches: [] }, indices: [], missing: [] };
  let position = 0;
  for (const stretch of series.stretches) {
    const from = Math.max(start, position);
    const to = Math.min(end, position + stretch.count);
    for (let index = from; index < to; index++)
      ('missing' in stretch ? selection.missing : selection.indices).push(index);
    if (from < to && 'source' in stretch) {
      selection.plan.stretches.push({ ...stretch, first: stretch.first + from - position, count: to - from });
    }
    position += stretch.count;
    if (position >= end) break;
  }
  return selection;
}

function selectChecked(series: Series, start: number, end: number): FrameSelection {
  if (start >= end || end > series.frames) {
    const cause = `the frames ${start}:${end} cannot be taken from a series that runs from 0 to ${series.frames - 1}`;
    throw new FiducialError('bad-option', `${series.source}: ${cause}.`);
  }
  const selection = slice(series, start, end);
  if (selection.indices.length > 0) return selection;
  let position = 0;
  const stretch = series.stretches.find(({ count }) => (position += count) > start);
  const reason = stretch && 'missing' in stretch ? stretch.missing : series.source;
  throw new FiducialError('unreadable-file', `${describeRange(start, end - start)} no data (${reason}).`);
}

/** The frames in a range that have data. There is at least one. */
export function selectFrames(series: Series, range: Recipe['series']['frames']): FrameSelection {
  if (!isChecked(series)) checkRange(series, range);
  return selectChecked(series, range?.start ?? 0, range?.end ?? series.frames);
}

/** Those frames of a range that have data, as far as their files have been looked at. */
export function knownFrames(series: Series, range: Recipe['series']['frames']): FramePlan {
  const [start, end] = [range?.start ?? 0, range?.end ?? Infinity];
  let position = 0;
  const stretches = series.stretches.filter((stretch): stretch is FrameStretch => {
    const isInside = position < end && position + stretch.count > start;
    position += stretch.count;
    return isInside && 'source' in stretch;
  });
  return { ...layoutOf(series), stretches };
}

/** The series' header, with the set-up and the exposure that the first file in the range states. */
export function headerOfFrames(series: Series, range: Recipe['series']['frames']): Header {
  const header = { ...series.header };
  const { facts } =
    (range?.start ? knownFrames(series, { start: range.start, end: range.start + 1 }).stretches[0] : undefined) ?? {};
  for (const name of [...setupQuantityNames, 'exposure'] as const) {
    const [stated, value] = [header[name], facts?.[name]];
    if (stated && value !== undefined) header[name] = { ...stated, value };
  }
  return header;
}

/** The plan of frames that were selected before. */
export function planOfFrames(series: Series, indices: number[]): FramePlan {
  const stretches = rangesOf(indices).flatMap(({ start, end }) => slice(series, start, end).plan.stretches);
  return { ...layoutOf(series), stretches };
}

/** For the viewer, which cannot wait for the earlier files of a long series to be checked. */
export function planOfFrame(series: Series, index: number): FramePlan {
  if (!isChecked(series)) checkFrames(series, index, index + 1);
  return selectChecked(series, index, index + 1).plan;
}

export function planOfFirstFrame(series: Series): FramePlan {
  for (;;) {
    const at = series.stretches.findIndex((stretch) => !('missing' in stretch));
    const [stretch, index] = [series.stretches[at], countFrames(series.stretches.slice(0, at))];
    if (!stretch) return selectChecked(series, 0, series.frames).plan;
    if (!isUnchecked(stretch)) return selectChecked(series, index, index + 1).plan;
    checkFrames(series, index, index + 1);
  }
}

/** Those that are known so far. */
export function missingFramesOf({ stretches }: Series): number[] {
  const missing: number[] = [];
  let position = 0;
  for (const stretch of stretches) {
    if ('missing' in stretch) for (let index = 0; index < stretch.count; index++) missing.push(position + index);
    position += stretch.count;
  }
  return missing;
}
