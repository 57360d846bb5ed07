// The assembled view's grid of cells, and the way back from it to the pixels.
import { FiducialError } from '../../model/errors.ts';
import { hasFreePanels } from '../../model/geometry/detector.ts';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { mostBoxes, type MaskPixels, type MaskShape } from '../../model/recipe/mask.ts';
import { keyOf } from '../base/memo.ts';
import { native } from '../base/native/addon.ts';
import type { Distortion, Placement } from '../base/native/geometry.ts';
import { nominalDetector } from '../correct/opening/nominal-detector.ts';
import { boxesIn } from '../correct/painting/boxes.ts';
import { composeMask } from '../correct/painting/compose.ts';
import type { Prepared } from '../correct/prepared.ts';
import { shapeOf } from '../frames/series/series.ts';
import { assembledMap, type AssembledMap } from '../instrument/placement/assembled.ts';
import { tableFilesOf } from '../instrument/placement/corner-tables.ts';
import { placementOf } from '../instrument/placement/placement.ts';
import { screenFor } from '../instrument/placement/screen.ts';

export interface Assembly extends AssembledMap {
  placement: Placement;
  /** Of the placement's modules. */
  names: string[];
  /** The frames' own layout is shown, which says nothing of the beam. */
  isNominal: boolean;
}

/** Nominal panels lie in one plane, so any pose shows them alike. */
const anyPose = { distance: 10, poni1: 0, poni2: 0, rot1: 0, rot2: 0, rot3: 0, motions: [] };

/** Undefined for frames that are one flat grid. */
export function geometryToAssemble(prepared: Prepared): Geometry | undefined {
  const { geometry } = prepared.recipe;
  if (geometry && hasFreePanels(geometry.detector)) return geometry;
  const detector = nominalDetector(prepared);
  return detector && { detector, pose: anyPose, beam: { wavelength: null }, source: prepared.series.source };
}

let last: { key: string; distortion?: Distortion; assembly: Assembly } | undefined;

/** Kept from one picture to the next. */
export function assemblyOf(prepared: Prepared): Assembly | undefined {
  const geometry = geometryToAssemble(prepared);
  if (!geometry) return undefined;
  const { detector, pose, beam } = geometry;
  const [shape, { distortion }] = [shapeOf(prepared.series), prepared];
  const key = keyOf([shape, detector, pose, detector.parallax && beam], ...tableFilesOf(detector));
  if (last?.key === key && last.distortion === distortion) return last.assembly;
  const placement = placementOf(geometry, shape, distortion);
  const assembly = {
    ...assembledMap(placement, { ...screenFor(placement), beyond: 'coarsen' }),
    placement,
    names: detector.panels.map(({ name }, at) => name ?? `panel ${at + 1}`),
    isNominal: pose === anyPose,
  };
  last = { key, distortion, assembly };
  return assembly;
}

/** The pixels under a shape that was drawn on the cells. */
export function boxesUnder({ shape, screen, source, placement }: Assembly, drawn: MaskShape): MaskPixels['boxes'] {
  const covered = composeMask(shape, [{ layer: 'drawn', shapes: [drawn] }]);
  const into = new Uint8Array(placement.rows * placement.columns);
  native.markPixelsUnder({ screen, placement, source, covered, into });
  const boxes = boxesIn(into, placement.columns);
  if (boxes.length <= mostBoxes) return boxes;
  const cause = `This shape falls into ${boxes.length} pieces of the array, and the limit is ${mostBoxes}`;
  throw new FiducialError('bad-option', `${cause}. Draw it in smaller parts.`);
}
