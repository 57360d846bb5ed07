// What the detector's own description masks.
import { FiducialError } from '../../../model/errors.ts';
import { hasFreePanels, type Detector } from '../../../model/geometry/detector.ts';
import type { Input } from '../../../model/input.ts';
import type { Shape } from '../../../model/recipe.ts';
import { plainReading } from '../../../model/recipe/mask.ts';
import { keyOf, Memo } from '../../base/memo.ts';
import { native } from '../../base/native/addon.ts';
import type { PixelBox } from '../../base/native/distortion.ts';
import { readMaskFile, rowOrderOf } from '../../frames/read-mask.ts';
import { openSeries } from '../../frames/series/series.ts';
import { cornerTableOf, tableFilesOf } from '../../instrument/placement/corner-tables.ts';
import { addDetectorMasks, fillBoxes, layOver } from './detector-masks.ts';
import { asRead } from './imported.ts';

export interface PanelMasks {
  /** Nonzero where the pixel has no place: no free panel holds it, or a table gives it no corners. */
  unplaced?: Uint8Array;
  /** Nonzero where a panel's own mask is, or one that the geometry's file names. */
  bad?: Uint8Array;
  inputs: Input[];
}

const boxOf = ({ top, left, height, width }: PixelBox): PixelBox => ({ top, left, height, width });

/** 1 in the pixels that none of the boxes holds, if there are any. */
export function outsideOf(boxes: PixelBox[], [rows, columns]: Shape): Uint8Array | undefined {
  const bitmap = fillBoxes(new Uint8Array(rows * columns).fill(1), boxes, [rows, columns], 0);
  return bitmap.includes(1) ? bitmap : undefined;
}

function unplacedIn({ panels }: Detector, shape: Shape): Uint8Array | undefined {
  // No two panels overlap, so their areas tell whether they leave anything.
  const area = panels.reduce((sum, { height, width }) => sum + height * width, 0);
  let bitmap = area < shape[0] * shape[1] ? outsideOf(panels, shape) : undefined;
  for (const { pixels, top, left, height, width } of panels) {
    const table = pixels.kind === 'corners' ? cornerTableOf(pixels, { height, width }) : undefined;
    if (!table?.unplaced) continue;
    bitmap ??= new Uint8Array(shape[0] * shape[1]);
    native.markUnplaced({
      corners: table.corners,
      width,
      into: bitmap.subarray(top * shape[1] + left),
      stride: shape[1],
    });
  }
  return bitmap;
}

async function readMasks(masked: { box: PixelBox; mask: Input }[], [rows, columns]: Shape): Promise<Uint8Array> {
  const bitmap = new Uint8Array(rows * columns);
  for (const { box, mask } of masked) {
    const { height, width } = box;
    const file = openSeries([mask], 'mask');
    if (file.rows !== height || file.columns !== width) {
      throw new FiducialError(
        'shape-mismatch',
        `${file.source}: this mask is ${file.rows} × ${file.columns} pixels, but its panel is ${height} × ${width} (rows × columns).`,
      );
    }
    const reading = { ...plainReading, flipRows: rowOrderOf(mask) === 'reversed' };
    const own = asRead(await readMaskFile(mask, [height, width]), [height, width], reading);
    layOver(bitmap, columns, box, own);
  }
  return bitmap;
}

export class PanelMaskBuilder {
  private readonly unplaced = new Memo<Uint8Array | undefined>();
  private readonly bad = new Memo<Uint8Array | undefined>();

  /** The detector must fit the shape. */
  async build(detector: Detector | undefined, shape: Shape): Promise<PanelMasks> {
    const free = detector && hasFreePanels(detector) ? detector.panels.map(boxOf) : undefined;
    const masked = (detector?.panels ?? []).flatMap(({ mask, ...panel }) => (mask ? { box: boxOf(panel), mask } : []));
    const tables = tableFilesOf(detector);
    const { masks = [] } = detector ?? {};
    const inputs = [...masked.map(({ mask }) => mask), ...masks.flatMap((mask) => ('image' in mask ? mask.image : []))];
    return {
      unplaced: await this.unplaced.get(
        [keyOf([shape, free], ...tables)],
        () => free && detector && unplacedIn(detector, shape),
      ),
      bad: await this.bad.get([keyOf([shape, masked, masks], ...inputs)], async () =>
        masked.length + masks.length > 0 ? addDetectorMasks(await readMasks(masked, shape), masks, shape) : undefined,
      ),
      inputs: [...inputs, ...tables],
    };
  }
}
