// Which way the rows of a mask file run, where the user has not said.
import type { Input } from '../../../model/input.ts';
import { conflict, note, warning, type Notice } from '../../../model/notice.ts';
import type { Recipe } from '../../../model/recipe.ts';
import type { MaskReading } from '../../../model/recipe/mask.ts';
import { native } from '../../base/native/addon.ts';
import { runNative } from '../../base/native/run-native.ts';
import { panelsInMask, readMaskFile, rowOrderOf } from '../../frames/read-mask.ts';
import { planOfFirstFrame, shapeOf } from '../../frames/series/series.ts';
import { rulesOf, type OpenedSeries } from '../opening/opener.ts';
import { composeMask } from '../painting/compose.ts';
import { asRead } from './imported.ts';

export interface MaskRows {
  /** Null if nothing decides. The file's order is then taken, if the user allows that. */
  flipRows: boolean | null;
  notices: Notice[];
}

type RowsFit = ReturnType<typeof native.fitMaskRows>;

/** So much of the mask must lie on faults of the frame, and so many times more than in the other order. */
const [leastFit, leastLead] = [0.3, 3];

const about = ({ file }: Input): Pick<Notice, 'file' | 'setting'> => ({ file, setting: 'maskRows' });

/** Undefined for a FIT2D mask that does not say. */
function rowsByConvention(mask: Input): MaskRows | undefined {
  const order = rowOrderOf(mask);
  if (order === 'unknown') return undefined;
  const said = note('mask-rows', 'is read with its rows flipped, as it was written.', about(mask));
  return order === 'reversed' ? { flipRows: true, notices: [said] } : { flipRows: false, notices: [] };
}

export function rowsWithoutFrames(mask: Input): MaskRows {
  const text =
    'is a FIT2D mask, and there are no frames to check it against, so its rows are taken as they are stored. ' +
    'If FIT2D made it on TIFF frames, flip them.';
  return rowsByConvention(mask) ?? { flipRows: false, notices: [warning('mask-rows', text, about(mask))] };
}

/** Raw values, and NaN for every pixel that is invalid whatever the mask says. */
async function firstFrame(recipe: Recipe, opened: OpenedSeries): Promise<Float32Array> {
  const { series, maskParts } = opened;
  const value = new Float32Array(series.rows * series.columns);
  await runNative(native.correct, {
    plan: planOfFirstFrame(series),
    validity: rulesOf(recipe, opened, false).validity,
    maps: { mask: composeMask(shapeOf(series), maskParts) },
    noise: { model: 'poisson', gain: 1, readNoise: 0 },
    devices: [{}],
    outputs: { value },
  });
  return value;
}

/** A mask that is stacked from a file for each panel is flipped panel by panel. */
function fitOfRows(mask: Uint8Array, image: Float32Array, columns: number, panels: number): RowsFit {
  const pixels = mask.length / panels;
  const fits = Array.from({ length: panels }, (_, panel) => {
    const [start, end] = [panel * pixels, (panel + 1) * pixels];
    return native.fitMaskRows({ mask: mask.subarray(start, end), image: image.subarray(start, end), columns });
  });
  const differing = fits.reduce((sum, fit) => sum + fit.differing, 0);
  const share = (order: 'stored' | 'flipped'): number =>
    fits.reduce((sum, fit) => sum + (fit.differing && (fit.differing / differing) * fit[order]), 0);
  return { differing, stored: share('stored'), flipped: share('flipped') };
}

/** FIT2D turns TIFF frames over, and its masks with them. Other programs write its format in the frames' own order. */
async function rowsByFrames(mask: Input, bitmap: Uint8Array, recipe: Recipe, opened: OpenedSeries): Promise<MaskRows> {
  const { series } = opened;
  const image = await firstFrame(recipe, opened);
  const { differing, stored, flipped } = fitOfRows(bitmap, image, series.columns, panelsInMask(mask));
  if (differing === 0) return { flipRows: false, notices: [] };
  const [better, worse] = [Math.max(stored, flipped), Math.min(stored, flipped)];
  if (better >= leastFit && better >= leastLead * worse) {
    const way = flipped > stored ? 'flipped' : 'as they are stored';
    const text = `is read with its rows ${way}, since only then it covers the frames' bad pixels or shadows.`;
    return { flipRows: flipped > stored, notices: [note('mask-rows', text, about(mask))] };
  }
  if (series.format !== 'TIFF') return { flipRows: false, notices: [] };
  const text =
    'is a FIT2D mask for TIFF frames. FIT2D stores such a mask with its rows flipped, and pyFAI and fabio do not. ' +
    `The first frame of ${series.name} does not show which is meant, so say whether to flip the rows.`;
  return { flipRows: null, notices: [conflict('mask-rows', text, about(mask))] };
}

/** The frames are opened only if the file leaves the question to them. */
export async function findMaskRows(
  mask: Input,
  reading: MaskReading,
  recipe: Recipe,
  open: () => OpenedSeries | Promise<OpenedSeries>,
): Promise<MaskRows> {
  const known = rowsByConvention(mask);
  if (known) return known;
  const opened = await open();
  const shape = shapeOf(opened.series);
  const bitmap = asRead(await readMaskFile(mask, shape), shape, { ...reading, flipRows: false });
  return rowsByFrames(mask, bitmap, recipe, opened);
}
