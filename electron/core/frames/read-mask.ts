import { FiducialError } from '../../model/errors.ts';
import type { Input } from '../../model/input.ts';
import type { Shape } from '../../model/recipe.ts';
import { statFileSync } from '../base/files/hashing.ts';
import { startOf } from '../base/files/own-files.ts';
import { native } from '../base/native/addon.ts';
import type { FramePlan } from '../base/native/file-types.ts';
import { runNative } from '../base/native/run-native.ts';
import { withBytes } from './formats/file-bytes.ts';
import { fit2dMask, rowOrderMarks } from './formats/fit2d-mask.ts';
import { openMap } from './open-map.ts';
import { listFiles } from './series/list-files.ts';
import { isImageFile } from './series/open-images.ts';
import { openSeries, selectFrames } from './series/series.ts';

/** NXmx rejects a pixel for any of its mask's low 16 bits; the others are only tags. */
export const nxmxRejectingBits = 0xffff;

/** With `bits` of 0, any value but zero masks. */
export async function readBitmap(plan: FramePlan, bits: number): Promise<Uint8Array> {
  const into = new Uint8Array(plan.rows * plan.columns);
  await runNative(native.readMask, { plan, bits, into });
  return into;
}

/** Fiducial puts this into the header of a NumPy file in which True is a good pixel, as HEXRD has it. */
export const validPixelsMark = '# Fiducial: True is valid';

const describedMasks = {
  gsas2: /^\W*(Polygons|Points|Rings|Arcs)[ \t]*:/im,
  xds: /^[^!\n]*\b(UNTRUSTED_[A-Z]+|ORGX)[ \t]*=/im,
  dialsRegions: /^\W*([\w.]+\.)?untrusted\s*[{.]|for dials\.generate_mask/im,
  dialsExperiments: /"__id__"\s*:\s*"ExperimentList"/,
};
export type MaskKind = keyof typeof describedMasks | 'dialsPickle' | 'validPixels' | 'image';

/** Without its zeros, so that UTF-16 reads like any other text. */
const wordsIn = (file: string): string => (statFileSync(file) ? startOf(file, 1 << 16).replaceAll('\0', '') : '');

/** By the content, whatever the name. What is not recognised is left to the readers of images. */
export function maskKindOf({ file, read }: Input): MaskKind {
  const start = read ? '' : wordsIn(file);
  if (/^\x80[^]{1,24}scitbx_array_family/.test(start)) return 'dialsPickle';
  if (start.startsWith('\x93NUMPY')) return start.slice(0, 256).includes(validPixelsMark) ? 'validPixels' : 'image';
  const [kind] = Object.entries(describedMasks).find(([, pattern]) => pattern.test(start)) ?? [];
  return kind === undefined || (kind !== 'dialsExperiments' && isImageFile(file)) ? 'image' : (kind as MaskKind);
}

/** Against the frames' rows. Dioptas works on flipped images, and a FIT2D mask says only if Fiducial wrote it. */
export function rowOrderOf(input: Input): 'same' | 'reversed' | 'unknown' {
  if (maskKindOf(input) !== 'image')
    return new RegExp(rowOrderMarks.reversed, 'i').test(wordsIn(input.file)) ? 'reversed' : 'same';
  const [{ file } = input] = listFiles([input]);
  const header = withBytes(file, (bytes) => (fit2dMask.recognises(bytes) ? bytes.text(0, 1024) : undefined));
  if (header === undefined) return /\.mask(\.gz|\.bz2)?$/i.test(file) ? 'reversed' : 'same';
  return (['same', 'reversed'] as const).find((order) => header.includes(rowOrderMarks[order])) ?? 'unknown';
}

/** How many files the mask is stacked from. Each has its rows flipped by itself. */
export const panelsInMask = (input: Input): number => openSeries([input], 'mask').parts ?? 1;

/** A folder's files, or those of all the panels where one file stands for them. */
export const filesOfMask = (input: Input): string[] =>
  (input.read?.panels ?? 1) > 1 ? openSeries([input], 'mask').files : listFiles([input]).map(({ file }) => file);

/** A mask file in which nonzero is bad, with its rows as they are stored. */
export async function readMaskFile(input: Input, shape: Shape, bits = 0): Promise<Uint8Array> {
  const series = openMap(input, 'mask', shape);
  if (series.frames !== 1) {
    throw new FiducialError(
      'unsupported-file',
      `${series.source}: holds ${series.frames} images, and a mask is one image.`,
    );
  }
  return readBitmap(selectFrames(series, null).plan, bits);
}
