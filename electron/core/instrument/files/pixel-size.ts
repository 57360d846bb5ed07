// GSAS-II's files count in millimetres, and leave the pixel size to the frames.
import { FiducialError } from '../../../model/errors.ts';
import type { Input } from '../../../model/input.ts';
import type { Shape } from '../../../model/recipe.ts';
import type { Header } from '../../../model/series.ts';
import { parseDecimal } from '../../../model/text/decimal.ts';
import { modelsWithShape } from '../catalogue/catalogue.ts';
import { quoted } from './faults.ts';
import type { Remarks } from './remarks.ts';

/** In metres, along rows and along columns. */
export type PixelSize = [number, number];

/** The header's, or that of a modular detector, which its shape tells for certain. */
export function pixelSizeOfFrames(shape: Shape, { pixelHeight, pixelWidth }: Header = {}): PixelSize | undefined {
  if (pixelHeight && pixelWidth) return [pixelHeight.value, pixelWidth.value];
  const models = modelsWithShape(...shape);
  const [size, ...others] = new Set(models.map(({ pixelSize }) => pixelSize));
  const isCertain = others.length === 0 && models.every(({ gap }) => gap[0] + gap[1] > 0);
  return size !== undefined && isCertain ? [size, size] : undefined;
}

/** What follows the file's name, as in `::200um`, comes first. Then what Fiducial wrote into the file, and then `known`. */
export function requirePixelSize({ file, dataset }: Input, remarks?: Remarks, known?: PixelSize | null): PixelSize {
  const example = `as in ${file}::200um, or ::150x200um for their height and width`;
  if (dataset !== undefined) {
    const typed = dataset.replace(/^\//, '');
    const sizes = typed.replace(/[uµμ]m$/i, '').split(/[x×]/i);
    const [height = 0, width = height] = sizes.map((size) => parseDecimal(size) ?? 0);
    if (sizes.length <= 2 && height > 0 && width > 0) return [height / 1e6, width / 1e6];
    throw new FiducialError('bad-option', `${file}: ${quoted(typed)} is no size for its pixels. Write it ${example}.`);
  }
  if (remarks?.pixel1 && remarks.pixel2) return [remarks.pixel1, remarks.pixel2];
  if (known) return known;
  throw new FiducialError(
    'bad-option',
    `${file}: counts in millimetres, and neither it nor the frames give the size of their pixels. ` +
      `Set the pixel size first, or write it after the file's name, ${example}.`,
  );
}
