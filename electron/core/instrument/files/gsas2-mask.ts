// GSAS-II's .immask. Positions are in millimetres from the outer corner of the first pixel, with x along the columns.
import { z } from 'zod';
import type { Input } from '../../../model/input.ts';
import { noticesOf, warning, type Notice } from '../../../model/notice.ts';
import type { Point, Shape } from '../../../model/recipe.ts';
import type { MaskShape } from '../../../model/recipe/mask.ts';
import { KeyedLines } from './keyed-lines.ts';
import { requirePixelSize, type PixelSize } from './pixel-size.ts';
import { remarkedShape, remarksIn } from './remarks.ts';
import { faultIn } from './faults.ts';

/** Between two scattering angles and two of GSAS-II's azimuths, which run from 0 to 360. All are in degrees. */
export interface Arc {
  twoTheta: [number, number];
  azimuth: [number, number];
}

export interface Gsas2Mask {
  shapes: MaskShape[];
  /** Everything outside it is masked. */
  frame?: MaskShape;
  arcs: Arc[];
  notices: Notice[];
}

const number = z.number().min(-1e9).max(1e9);
const pair = z.tuple([number, number]);
/** GSAS-II leaves an empty list where an entry was deleted. */
const listOf = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.preprocess(
    (list) => (Array.isArray(list) ? list.filter((each) => !Array.isArray(each) || each.length > 0) : list),
    z.array(item),
  );
const anyPair = z.tuple([z.number(), z.number()]);

export function readGsas2Mask(text: string, input: Input, shape: Shape, known?: PixelSize | null): Gsas2Mask {
  const { file } = input;
  const lines = new KeyedLines(text, file, 'a GSAS-II mask', /:/);
  const list = <Item>(key: string, item: z.ZodType<Item>, form: string): Item[] =>
    lines.lists(key, listOf(item), `a list of ${form}`, []);
  const remarks = remarksIn(text);
  const madeFor = remarkedShape(remarks) ?? shape;
  if (madeFor.join() !== shape.join())
    throw faultIn(file, `is a mask for ${madeFor.join(' × ')} pixels, but the frames are ${shape.join(' × ')}`);

  const size = (): PixelSize => requirePixelSize(input, remarks, known);
  const pointAt = ([x, y]: [number, number]): Point => ({ row: y / size()[0] / 1000, column: x / size()[1] / 1000 });
  const polygon = (corners: [number, number][]): MaskShape[] =>
    corners.length < 3 ? [] : [{ kind: 'polygon', points: corners.map(pointAt) }];
  const spot = ([x, y, diameter]: [number, number, number]): MaskShape => {
    const [corner, extent] = [pointAt([x - diameter / 2, y - diameter / 2]), pointAt([diameter, diameter])];
    return { kind: 'ellipse', top: corner.row, left: corner.column, height: extent.row, width: extent.column };
  };
  const whole = { kind: 'rectangle', top: 0, left: 0, height: shape[0], width: shape[1] } as const;
  const band = (middle: number, thickness: number): Arc['twoTheta'] => [
    Math.max(0.01, middle - thickness / 2),
    middle + thickness / 2,
  ];
  const thresholds = z.tuple([anyPair, anyPair]).nullable();
  const [range, kept] = lines.lists('Thresholds', thresholds, 'two pairs of numbers', null) ?? [];
  const cuts = range && kept && (kept[0] > range[0] || kept[1] < range[1]);
  return {
    shapes: [
      ...lines.lists('Polygons', listOf(z.array(pair)), 'a list of lists of [x, y]').flatMap(polygon),
      ...list('Points', z.tuple([number, number, number]), '[x, y, diameter]').map(spot),
      ...list('Xlines', z.int(), 'rows').map((top) => ({ ...whole, top, height: 1 })),
      ...list('Ylines', z.int(), 'columns').map((left) => ({ ...whole, left, width: 1 })),
    ],
    frame: polygon(list('Frames', pair, '[x, y]'))[0],
    arcs: [
      ...list('Rings', pair, '[2θ, thickness]').map((ring): Arc => ({ twoTheta: band(...ring), azimuth: [-1, 361] })),
      ...list('Arcs', z.tuple([number, pair, number]), '[2θ, [from, to], thickness]').map(
        ([middle, azimuth, thickness]) => ({ twoTheta: band(middle, thickness), azimuth }),
      ),
    ],
    notices: noticesOf(
      cuts &&
        warning(
          'own-mask-unused',
          `has thresholds, which are not applied since they judge each frame's values. It keeps ${kept[0]} to ${kept[1]}: ` +
            'set a dummy value, a saturation or a threshold rule for that.',
          { file, setting: 'validity' },
        ),
    ),
  };
}
