// One way in for every file that holds a mask: an image, or another program's description of one.
import { reversedAxes } from '../../../model/geometry/detector.ts';
import type { Geometry } from '../../../model/geometry/geometry.ts';
import { inOneArray } from '../../../model/geometry/parts.ts';
import type { Input } from '../../../model/input.ts';
import { noticesOf, warning, type Notice } from '../../../model/notice.ts';
import type { Shape } from '../../../model/recipe.ts';
import { mayRestOnGeometry, type MaskReading, type MaskShape } from '../../../model/recipe/mask.ts';
import { readText } from '../../base/files/text.ts';
import { keyOf } from '../../base/memo.ts';
import { native } from '../../base/native/addon.ts';
import { maskKindOf, panelsInMask, readMaskFile } from '../../frames/read-mask.ts';
import { faultIn } from '../../instrument/files/faults.ts';
import { readGeometry } from '../../instrument/files/geometry/read-geometry.ts';
import { entriesOf, Keywords } from '../../instrument/files/geometry/xds-keywords.ts';
import { readGsas2Mask, type Arc } from '../../instrument/files/gsas2-mask.ts';
import { pixelSizeOfFrames, type PixelSize } from '../../instrument/files/pixel-size.ts';
import { placementOf } from '../../instrument/placement/placement.ts';
import type { PartInput } from '../opening/part.ts';
import { composeMask, spread } from '../painting/compose.ts';
import { join } from './detector-masks.ts';
import { readDialsPickle, readDialsRegions } from './dials-masks.ts';
import { asRead } from './imported.ts';
import { PanelMaskBuilder } from './panel-masks.ts';

/** What a file may leave to the frames that it is for. */
export interface MaskContext {
  shape: Shape;
  geometry?: Geometry | null;
  pixelSize?: PixelSize | null;
}

export interface StoredMask {
  /** Nonzero is bad, and the rows are as they are stored. */
  bitmap: Uint8Array;
  /** What the geometry places, which no flip moves. */
  placed?: Uint8Array;
  /** How many files it is stacked from. */
  panels?: number;
  notices: Notice[];
}

export const contextOf = ({ recipe, opened, shape }: PartInput): MaskContext => ({
  shape,
  geometry: recipe.geometry,
  pixelSize: recipe.calibration.pixelSize ?? pixelSizeOfFrames(shape, opened.series.header),
});

/** Changes whenever `readStoredMask` may give something else. */
export function keyOfMask(input: Input | null, { shape, geometry, pixelSize }: MaskContext): string {
  const { panels = [], masks = [] } = geometry?.detector ?? {};
  const boxes = [...panels, ...masks.flatMap((mask) => (mask.kind === 'outside' ? mask.boxes : []))];
  const layout = boxes.map(({ top, left, height, width }) => [top, left, height, width]);
  return keyOf([shape, layout, input && mayRestOnGeometry(input) && [geometry, pixelSize]], input);
}

const painted = (shapes: MaskShape[], shape: Shape): Uint8Array => composeMask(shape, [{ layer: 'imported', shapes }]);

/** GSAS-II counts the azimuth from rising columns towards rising rows, so it is mirrored where one of those is. */
function onArcs(arcs: Arc[], geometry: Geometry, shape: Shape): Uint8Array {
  const [twoTheta, azimuth] = [new Float32Array(shape[0] * shape[1]), new Float32Array(shape[0] * shape[1])];
  native.fillAngles({ placement: placementOf(geometry, shape), twoTheta, azimuth });
  const { rows, columns } = reversedAxes(geometry.detector);
  const [start, sense] = rows === columns ? [360, 1] : [columns ? 540 : 360, -1];
  const [bitmap, degrees] = [new Uint8Array(twoTheta.length), 180 / Math.PI];
  for (const arc of arcs) {
    const [[low, high], [from, to]] = [arc.twoTheta, arc.azimuth];
    for (let at = 0; at < bitmap.length; at++) {
      const angle = (twoTheta[at] ?? NaN) * degrees;
      if (!(angle > low && angle < high)) continue;
      const around = (start + sense * (azimuth[at] ?? NaN) * degrees) % 360;
      if (around > from && around < to) bitmap[at] = 1;
    }
  }
  return bitmap;
}

function ofGsas2(text: string, input: Input, { shape, geometry, pixelSize }: MaskContext): StoredMask {
  const { shapes, frame, arcs, notices } = readGsas2Mask(text, input, shape, geometry?.detector.pixelSize ?? pixelSize);
  const bitmap = painted(shapes, shape);
  if (frame) join(bitmap, spread(painted([frame], shape), shape, 0, true));
  if (arcs.length === 0) return { bitmap, notices };
  if (geometry) return { bitmap, placed: onArcs(arcs, geometry, shape), notices };
  const lack = 'has rings or arcs, which are left out since there is no geometry to place them.';
  return { bitmap, notices: noticesOf(notices, warning('mask-rule', lack, { file: input.file, setting: 'geometry' })) };
}

async function ofExperiments(input: Input, shape: Shape): Promise<StoredMask> {
  const { geometry, notices } = readGeometry(input, shape);
  const { detector } = inOneArray(geometry, shape);
  if (detector.shape?.join() !== shape.join())
    throw faultIn(
      input.file,
      `describes ${detector.shape?.join(' × ')} pixels, but the frames are ${shape.join(' × ')}`,
    );
  const { bad = new Uint8Array(shape[0] * shape[1]), unplaced } = await new PanelMaskBuilder().build(detector, shape);
  if (unplaced) join(bad, unplaced);
  return { bitmap: bad, notices: notices.filter(({ code }) => code === 'own-mask-unused') };
}

export async function readStoredMask(input: Input, context: MaskContext): Promise<StoredMask> {
  const [{ file }, { shape, geometry }] = [input, context];
  const text = (): string => readText(file, 'a mask');
  switch (maskKindOf(input)) {
    case 'gsas2':
      return ofGsas2(text(), input, context);
    case 'xds':
      return { bitmap: painted(new Keywords(entriesOf(text()), file).untrusted(), shape), notices: [] };
    case 'dialsRegions':
      return readDialsRegions(text(), file, shape, geometry);
    case 'dialsPickle':
      return { bitmap: readDialsPickle(file, shape, geometry), notices: [] };
    case 'dialsExperiments':
      return ofExperiments(input, shape);
    case 'validPixels':
      return { bitmap: spread(await readMaskFile(input, shape), shape, 0, true), notices: [] };
    case 'image':
      return { bitmap: await readMaskFile(input, shape), panels: panelsInMask(input), notices: [] };
  }
}

/** As the recipe says that the file is meant. */
export function bitmapAsRead({ bitmap, placed, panels }: StoredMask, shape: Shape, reading: MaskReading): Uint8Array {
  if (!placed) return asRead(bitmap, shape, reading, panels);
  const whole = new Uint8Array(asRead(bitmap, shape, { ...reading, bad: 'nonzero' }));
  join(whole, placed);
  return reading.bad === 'zero' ? spread(whole, shape, 0, true) : whole;
}
