// DIALS keeps a mask for each panel, and does not say where that panel lies in the frames' array.
import { readFileSync, statSync } from 'node:fs';
import { FiducialError } from '../../../model/errors.ts';
import type { Geometry } from '../../../model/geometry/geometry.ts';
import type { Notice } from '../../../model/notice.ts';
import type { Shape } from '../../../model/recipe.ts';
import { reading } from '../../base/files/system-errors.ts';
import type { PixelBox } from '../../base/native/distortion.ts';
import { modelsWithShape } from '../../instrument/catalogue/catalogue.ts';
import { modulesOf } from '../../instrument/catalogue/gaps.ts';
import { readPickledMask } from '../../instrument/files/dials-pickle.ts';
import { readUntrusted, remarkedPanels } from '../../instrument/files/dials-regions.ts';
import { composeMask } from '../painting/compose.ts';
import { layOver } from './detector-masks.ts';

const wholeOf = ([height, width]: Shape): PixelBox => ({ top: 0, left: 0, height, width });

/** The ways in which the array may be cut into panels, the likeliest first. */
function layoutsOf(shape: Shape, geometry?: Geometry | null): PixelBox[][] {
  const { panels = [], masks = [] } = geometry?.detector ?? {};
  return [
    panels,
    ...masks.flatMap((mask) => (mask.kind === 'outside' ? [mask.boxes] : [])),
    ...modelsWithShape(...shape).map(modulesOf),
  ];
}

const misfit = (file: string, held: string, shape: Shape): FiducialError =>
  new FiducialError(
    'shape-mismatch',
    `${file}: is a mask for ${held}, but the frames are one image of ${shape.join(' × ')} pixels. ` +
      'If DIALS cuts them into panels, give its experiment list as the geometry.',
  );

/** A pixel in no panel is one that DIALS never uses. */
export function readDialsPickle(file: string, shape: Shape, geometry?: Geometry | null): Uint8Array {
  const pixels = shape[0] * shape[1];
  if (reading(file, () => statSync(file)).size > pixels + (1 << 22)) throw misfit(file, 'many more pixels', shape);
  const parts = readPickledMask(
    reading(file, () => readFileSync(file)),
    file,
    pixels,
  );
  const sizes = parts.map((part) => part.shape.join(' × '));
  const boxes = [[wholeOf(shape)], ...layoutsOf(shape, geometry)].find(
    (layout) => layout.map(({ height, width }) => `${height} × ${width}`).join() === sizes.join(),
  );
  if (!boxes?.length)
    throw misfit(file, `${parts.length === 1 ? '' : `${parts.length} panels of `}${sizes[0] ?? 0} pixels`, shape);
  const bitmap = new Uint8Array(pixels).fill(1);
  boxes.forEach((box, panel) => layOver(bitmap, shape[1], box, parts[panel]?.bad ?? bitmap));
  return bitmap;
}

export function readDialsRegions(
  text: string,
  file: string,
  shape: Shape,
  geometry?: Geometry | null,
): { bitmap: Uint8Array; notices: Notice[] } {
  const { regions, notices } = readUntrusted(text, file);
  const last = regions.reduce((most, { panel }) => Math.max(most, panel), 0);
  const hasPanels = last > 0 || /\.expt$/i.test(geometry?.source ?? '');
  const boxes = [remarkedPanels(text), ...(hasPanels ? layoutsOf(shape, geometry) : []), [wholeOf(shape)]].find(
    (layout) => layout.length > last,
  );
  if (!boxes || boxes.some(({ top, left, height, width }) => top + height > shape[0] || left + width > shape[1]))
    throw misfit(file, boxes ? 'a larger detector' : `${last + 1} panels or more`, shape);
  const bitmap = new Uint8Array(shape[0] * shape[1]).fill(1);
  boxes.forEach((box, panel) => {
    const size: Shape = [box.height, box.width];
    const shapes = regions
      .filter((region) => region.panel === panel)
      .flatMap((region) =>
        region.shapes.length > 0 ? region.shapes : { kind: 'rectangle' as const, ...wholeOf(size) },
      );
    layOver(bitmap, shape[1], box, composeMask(size, [{ layer: 'imported', shapes }]));
  });
  return { bitmap, notices };
}
