// Whether outputs of some frames each are the parts of one job, and what that job would have said of all the frames.
import { forWorkOn } from '../../model/conflicts.ts';
import { FiducialError } from '../../model/errors.ts';
import { withoutRanges } from '../../model/frame-ranges.ts';
import { conflict, noticesOf, noticesSchema, sentenceOf, type Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { FrameRange } from '../../model/recipe/maps.ts';
import { relianceOf } from '../../model/results/basis.ts';
import { isSame } from '../../model/same.ts';
import { parseWork } from '../base/files/recipe-file.ts';
import { movingConflict } from '../correct/frame-positions.ts';
import { withHdf5 } from '../frames/formats/hdf5/access.ts';
import { readJsonDataset } from '../frames/maps-file.ts';
import { disagreementsIn } from '../frames/series/file-facts.ts';
import { readPartRecord, type PartRecord } from './part-record.ts';
import { gapConflict, requireMergeable, requireNoOverlap } from './ranges.ts';

export const textPaths = {
  recipe: '/entry/process/recipe',
  notices: '/entry/process/notices',
  history: '/entry/process/history',
};

export interface Part extends PartRecord {
  file: string;
  recipe: Recipe;
  notices: Notice[];
}

/** In the order of their frames. */
export type PartList = [Part, ...Part[]];

export const textIn = (file: string, path: string): string =>
  String(withHdf5(file, (opened) => opened.node(path)?.values[0]));

function partIn(file: string, record: PartRecord): Part {
  const notices = readJsonDataset(file, textPaths.notices, noticesSchema) ?? [];
  return { ...record, file, notices, recipe: parseWork(textIn(file, textPaths.recipe), file).recipe };
}

/** Undefined if none of the files is an output of frames or patterns. */
export function readParts(files: string[]): PartList | undefined {
  const records = files.map(readPartRecord);
  const known = files[records.findIndex(Boolean)];
  if (known === undefined) return undefined;
  const parts = files.map((file, at) => {
    const record = records[at];
    if (record) return partIn(file, record);
    const message = `${file}: is not a part as ${known} is. That is an HDF5 output of patterns or frames, made from a range of the series.`;
    throw new FiducialError('unsupported-file', message, { setting: 'frames' });
  });
  return parts.sort((a, b) => a.range.start - b.range.start) as PartList;
}

export const differInPosition = ([first, ...others]: PartList): boolean =>
  others.some(({ recipe }) => !isSame(recipe.geometry?.pose, first.recipe.geometry?.pose));

/** Where each part stood elsewhere, the motions are left to follow the frames, as they are in one job. */
export function withPositionsOf(parts: PartList, recipe: Recipe): Recipe {
  const { geometry } = recipe;
  if (!geometry || !differInPosition(parts)) return recipe;
  const motions = geometry.pose.motions.map((motion, at) => ({ ...motion, position: parts[0].positions[at] ?? null }));
  return { ...recipe, geometry: { ...geometry, pose: { ...geometry.pose, motions } } };
}

/** Only the last part is sure to have looked at all the files that decide the series' length. */
const lastOf = (parts: PartList): Part => parts.at(-1) ?? parts[0];

export function recipeOfParts(parts: PartList): Recipe {
  const [{ recipe, range }, last] = [parts[0], lastOf(parts)];
  const isWhole = range.start === 0 && last.range.end >= last.seriesFrames;
  const frames = isWhole ? null : { start: range.start, end: last.range.end };
  return withPositionsOf(parts, { ...recipe, series: { ...recipe.series, frames } });
}

/** Each part counts its groups from its own first frame. */
function requireWholeGroups(parts: PartList): void {
  const [{ job, recipe, range }] = parts;
  const { combine } = recipe.integration;
  if (job !== 'integrate' || combine === null || parts.length === 1) return;
  if (combine === 'all') {
    const cause = 'combine all their frames, and one pattern of the series cannot be made from theirs';
    throw new FiducialError('bad-option', `The parts ${cause}. Integrate the whole series in one job.`);
  }
  for (const part of parts) {
    const edges = part === lastOf(parts) ? [part.range.start] : [part.range.start, part.range.end];
    const cut = edges.find((frame) => (frame - range.start) % combine !== 0);
    if (cut === undefined) continue;
    const message = `${part.file}: its patterns combine ${combine} frames each, and frame ${cut} lies inside such a group. Cut the series at multiples of ${combine}.`;
    throw new FiducialError('bad-option', message, { setting: 'frames' });
  }
}

function changedInputs([first, ...others]: PartList): Notice[] {
  return Object.entries(first.inputs).flatMap(([key, { name, stamp }]) => {
    const other = others.find(({ inputs }) => inputs[key]?.stamp !== stamp);
    const text = `${first.file} and ${other?.file} were made from other inputs: ${name} had another size or time of change. Make both from the same files.`;
    return other ? conflict('partials', text) : [];
  });
}

/** The parts' own doubts, and those that only all the frames together give cause for. */
export function doubtsAbout(parts: PartList): Notice[] {
  const [{ job, datasets }, recipe] = [parts[0], recipeOfParts(parts)];
  const follows = (recipe.geometry?.pose.motions.length ?? 0) > 0;
  const ofHeaders = (some: Part[]): Notice[] =>
    disagreementsIn({ stretches: some.flatMap(({ extremes }) => extremes) }, follows);
  const own = parts.flatMap((part) => {
    const superseded = ofHeaders([part]).map(sentenceOf);
    return part.notices.filter((notice) => !superseded.includes(sentenceOf(notice)));
  });
  const moving = job !== 'integrate' && differInPosition(parts) && movingConflict(recipe);
  const isRaw = datasets.some((dataset) => dataset.kind === 'plane' && dataset.dtype === 'int32');
  return noticesOf(own, forWorkOn(relianceOf(job, recipe, isRaw), noticesOf(ofHeaders(parts), moving)));
}

/** Refuses what cannot be joined, and gives the conflicts that the user may allow. */
export function checkParts(parts: PartList): { gaps: FrameRange[]; conflicts: Notice[] } {
  const [first, ...others] = parts;
  for (const { file, settings } of others) {
    const differing = Object.keys(first.settings).filter((what) => first.settings[what] !== settings[what]);
    requireMergeable(first.file, file, differing.includes('the job') ? ['the job'] : differing);
  }
  requireNoOverlap(parts);
  requireWholeGroups(parts);
  const held = parts.map(({ range }) => range);
  const gaps = withoutRanges([{ start: 0, end: lastOf(parts).seriesFrames }], held);
  const rounded = differInPosition(parts) && first.job === 'integrate' && parts.find((part) => part.isPositionRounded);
  const text = 'took one position for frames whose readings differ slightly, where one job would not have.';
  return {
    gaps,
    conflicts: noticesOf(
      changedInputs(parts),
      gaps.map((gap) => gapConflict(gap, 'part')),
      rounded && conflict('partials', text, { file: rounded.file }),
    ),
  };
}
