import { basename, resolve } from 'node:path';
import { FiducialError } from '../../contract/errors.ts';
import type { Recipe, Shape } from '../../contract/recipe.ts';
import type { SeriesSummary } from '../../contract/series.ts';
import { splitInput } from '../files/inputs.ts';
import { checkLimits, requireSameLayout, type Images, type Role, type Run } from '../formats/format.ts';
import { openImages } from '../formats/open-images.ts';
import type { FramePlan } from '../native/file-types.ts';
import { shorten } from '../shorten.ts';
import { listFiles } from './list-files.ts';

/** Frames of one shape and type, from one file or many. The first file's header speaks for all. */
export interface Series extends Omit<Images, 'linkedFiles'> {
  name: string;
  /** The first input, for messages. */
  source: string;
  /** Missing ones included. */
  frames: number;
  files: string[];
}

function describeRange(first: number, count: number): string {
  return count === 1 ? `Frame ${first} has` : `Frames ${first} to ${first + count - 1} have`;
}

function missingWarnings(runs: Run[]): string[] {
  const mostListed = 20;
  let next = 0;
  const warnings = runs.flatMap((run) => {
    const first = (next += run.count) - run.count;
    return 'missing' in run ? `${describeRange(first, run.count)} no data (${run.missing}).` : [];
  });
  return shorten(warnings, mostListed, 'ranges of frames have no data.');
}

/** Some facilities write two masters for one set of data files. */
function requireSeparateData(parts: { input: string; images: Images }[]): void {
  const masters = new Map<string, string>();
  for (const { input, images } of parts) {
    for (const file of new Set(images.linkedFiles)) {
      const other = masters.get(file);
      if (other)
        throw new FiducialError('bad-option', `${other} and ${input} both hold the frames of ${file}. Open one.`);
      masters.set(file, input);
    }
  }
}

export function openSeries(inputs: string[], role: Role = 'series'): Series {
  const opened = listFiles(inputs).map((input) => ({ input, ...splitInput(input), images: openImages(input, role) }));
  // A master and its data files, chosen together, are one series and not the same frames twice.
  const linked = new Set(opened.flatMap(({ images }) => images.linkedFiles));
  const parts = opened.filter(({ file }) => !linked.has(resolve(file)));
  const [first] = parts;
  if (!first) throw new FiducialError('bad-option', 'No image files were given.');
  for (const { input, images } of parts) requireSameLayout(input, images, first.input, first.images);

  requireSeparateData(parts);

  const runs = parts.flatMap(({ images }) => images.runs);
  const frames = runs.reduce((sum, { count }) => sum + count, 0);
  checkLimits(first.input, first.images.rows, first.images.columns, frames);
  return {
    ...first.images,
    name: basename(first.file) + (parts.length > 1 ? ` and ${parts.length - 1} more` : ''),
    source: first.input,
    frames,
    runs,
    files: [...new Set([...opened.map(({ file }) => resolve(file)), ...linked])],
    simulated: parts.some(({ images }) => images.simulated),
    warnings: [...parts.flatMap(({ images }) => images.warnings).slice(0, 20), ...missingWarnings(runs)],
  };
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
    if (from < to && !('missing' in run)) {
      selection.plan.runs.push({ ...run, first: run.first + from - position, count: to - from });
    }
    position += run.count;
  }
  return selection;
}

/** The frames in a range that have data. There is at least one. */
export function selectFrames(series: Series, range: Recipe['series']['frames']): Selection {
  const start = range?.start ?? 0;
  const end = range?.end ?? series.frames;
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

export function planOfFrame(series: Series, index: number): FramePlan {
  return selectFrames(series, { start: index, end: index + 1 }).plan;
}

export function planOfFirstFrame(series: Series): FramePlan {
  const { plan } = selectFrames(series, null);
  return { ...plan, runs: plan.runs.slice(0, 1).map((run) => ({ ...run, count: 1 })) };
}

export function summarise(series: Series, detector: string | undefined): SeriesSummary {
  const { name, frames, rows, columns, dtype, simulated, header, warnings } = series;
  const missingFrames = slice(series, 0, frames).missing;
  return { name, frames, rows, columns, dtype, missingFrames, detector: detector ?? null, simulated, header, warnings };
}
