// A scene with its panels assembled.
import type { PixelReport } from '../../contract/view.ts';
import { Flag } from '../../model/mask/pixel.ts';
import type { Point } from '../../model/recipe.ts';
import { native } from '../base/native/addon.ts';
import { arrayTypes, type Pixels } from '../base/native/file-types.ts';
import type { FlaggedImage } from '../base/native/view.ts';
import { holds } from '../instrument/placement/positions.ts';
import type { Assembly } from './assembly.ts';
import { inspectPixel } from './inspect-pixel.ts';
import type { Scene } from './scene.ts';

/** An error has no value in any layer, and a masked pixel no colour of its own, so these leave the background. */
const emptyCell = Flag.masked | Flag.error;

export function onCells<Values extends Pixels>({ source }: Assembly, values: Pixels, into: Values, empty = 0): Values {
  native.gatherSamples({ source, values, empty, into });
  return into;
}

interface Gathered {
  assembly: Assembly;
  version: object;
  flags: Uint8Array;
  /** By the array that they come from, which is one for each layer. */
  pixels: Map<Pixels, Pixels>;
}
const gathered = new WeakMap<object, Gathered>();

export function assembledScene(scene: Scene, assembly: Assembly): Scene {
  const { image, version } = scene;
  const [[rows, columns], cells] = [assembly.shape, assembly.source.length];
  let known = gathered.get(version);
  if (known?.assembly !== assembly) {
    const flags = onCells(assembly, image.flags, new Uint8Array(cells), emptyCell);
    gathered.set(version, (known = { assembly, version: {}, flags, pixels: new Map() }));
  }
  const pixels = known.pixels.get(image.pixels) ?? onCells(assembly, image.pixels, new arrayTypes[image.dtype](cells));
  known.pixels.set(image.pixels, pixels);
  const assembled: FlaggedImage = { ...image, rows, columns, pixels, flags: known.flags };
  return { ...scene, image: assembled, version: known.version, cells: { assembly, ofArray: scene } };
}

export const laidOutLike = ({ cells }: Scene, other: Scene): Scene =>
  cells ? assembledScene(other, cells.assembly) : other;

/** Of the pixel that a cell shows, by its row and column in the array. */
export function inspectCell({ assembly, ofArray }: NonNullable<Scene['cells']>, cell: Point): PixelReport {
  const { shape, source, placement, names } = assembly;
  const at = cell.column < shape[1] ? (source[cell.row * shape[1] + cell.column] ?? -1) : -1;
  if (at < 0) return { ...cell, shown: NaN, panel: null };
  const pixel = { row: Math.floor(at / placement.columns), column: at % placement.columns };
  const panel = names[placement.modules.findIndex((module) => holds(module, pixel))];
  return { ...inspectPixel(ofArray, pixel.row, pixel.column), panel };
}
