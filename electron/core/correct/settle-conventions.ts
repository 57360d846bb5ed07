// Decides which way the rows of a PONI and of a mask run, and writes that into the recipe, so that a result can be repeated.
import { toFailure } from '../../model/errors.ts';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { withImageFlipped, withPoniValues } from '../../model/geometry/poni.ts';
import type { Input } from '../../model/input.ts';
import { conflict, type Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import { plainReading } from '../../model/recipe/mask.ts';
import type { Work } from '../../model/results/work.ts';
import { isSame } from '../../model/same.ts';
import { settlePanelMaps } from '../frames/open-map.ts';
import { orientationNotices } from '../instrument/placement/geometry-notices.ts';
import { judgeByRings } from './find-orientation.ts';
import { findMaskRows, type MaskRows } from './masks/mask-rows.ts';
import { Preparer } from './preparer.ts';
import { settleBinning } from './settle-binning.ts';
import { settleParts } from './settle-parts.ts';

export interface Settled {
  recipe: Recipe;
  /** What was decided. What is still open is told by whoever prepares the recipe. */
  notices: Notice[];
}

const newPreparer = (): Preparer => new Preparer({ lazily: true });

/** An input that cannot be used decides nothing, and is refused by the job that needs it. */
async function unlessRefused<Answer>(question: Promise<Answer>): Promise<Answer | undefined> {
  try {
    return await question;
  } catch (error) {
    if (toFailure(error).code === 'fault') throw error;
    return undefined;
  }
}

/** What the geometry's array is for these frames: its parts, and its binning. */
export async function settleGeometryParts(recipe: Recipe, preparer = newPreparer()): Promise<Settled> {
  const parts = (await unlessRefused(settleParts(recipe, preparer))) ?? { recipe, notices: [] };
  const binned = await unlessRefused(settleBinning(parts.recipe, preparer));
  return binned ? { recipe: binned.recipe, notices: [...parts.notices, ...binned.notices] } : parts;
}

export async function settleOrientation(recipe: Recipe, preparer = newPreparer()): Promise<Settled> {
  const { geometry } = recipe;
  if (geometry?.detector.orientationSource !== 'assumed') return { recipe, notices: [] };
  const verdict = await unlessRefused(judgeByRings(recipe, geometry, preparer));
  if (!verdict) return { recipe, notices: [] };
  const found = withPoniValues(verdict === 'flipped' ? withImageFlipped(geometry) : geometry, {
    orientationSource: 'found',
  });
  return { recipe: { ...recipe, geometry: found }, notices: orientationNotices(found) };
}

/** For a PONI whose writer may have flipped the image without saying so. */
export async function checkStatedOrientation(
  recipe: Recipe,
  geometry: Geometry,
  preparer = newPreparer(),
): Promise<Notice[]> {
  if ((await unlessRefused(judgeByRings(recipe, geometry, preparer))) !== 'flipped') return [];
  const text =
    `states orientation ${geometry.detector.orientation}, but the frames' rings fit only with the rows flipped. ` +
    'Dioptas, FIT2D and GSAS-II turn some frames over. Say whether its rows are to be flipped.';
  return [conflict('poni-read', text, { file: geometry.source, setting: 'flipPoniRows' })];
}

/** Darks may show a mask's bad pixels, and flats its shadows. */
export async function findMapsMaskRows(mask: Input, recipe: Recipe): Promise<MaskRows> {
  const { darks, flats, darkCurrent, transfer, pedestals } = recipe.maps;
  const levels = [darkCurrent, transfer].map(({ files }) => files.slice(-1));
  const sources = [darks.files, flats.files, ...levels, pedestals.g0, pedestals.mixed];
  let rows: MaskRows = { flipRows: null, notices: [] };
  for (const files of sources.filter(({ length }) => length > 0)) {
    rows = await findMaskRows(mask, plainReading, recipe, () => newPreparer().open({ ...recipe.series, files }));
    if (rows.flipRows !== null) break;
  }
  return rows;
}

/** To write the answer into a setting that a result has read as it is would put that result out of date. */
async function settleMasks({ recipe, results }: Work, preparer: Preparer): Promise<Settled> {
  const bases = results.map(({ basis }) => basis);
  let { mask, maps } = recipe;
  const notices: Notice[] = [];
  const decided = async (question: Promise<MaskRows>): Promise<boolean | null> => {
    const { flipRows = null, notices: said = [] } = (await unlessRefused(question)) ?? {};
    if (flipRows !== null) notices.push(...said);
    return flipRows;
  };
  const isMaskRead = bases.some((basis) => basis.mask.reading.flipRows === null && isSame(basis.mask.file, mask.file));
  if (mask.file && mask.reading.flipRows === null && !isMaskRead) {
    const flipRows = await decided(findMaskRows(mask.file, mask.reading, recipe, () => preparer.open(recipe.series)));
    mask = { ...mask, reading: { ...mask.reading, flipRows } };
  }
  const isMapsMaskRead = bases.some((basis) => basis.maps.flipMaskRows === null && isSame(basis.maps.mask, maps.mask));
  if (maps.mask && maps.flipMaskRows === null && !isMapsMaskRead) {
    maps = { ...maps, flipMaskRows: await decided(findMapsMaskRows(maps.mask, recipe)) };
  }
  return { recipe: { ...recipe, mask, maps }, notices };
}

export async function settleConventions(work: Work, preparer = newPreparer()): Promise<Settled> {
  const parts = await settleGeometryParts(work.recipe, preparer);
  const panels = settlePanelMaps(parts.recipe);
  const masks = await settleMasks({ ...work, recipe: panels.recipe }, preparer);
  const { recipe, notices } = await settleOrientation(masks.recipe, preparer);
  return { recipe, notices: [...parts.notices, ...panels.notices, ...masks.notices, ...notices] };
}
