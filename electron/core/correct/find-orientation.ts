// Whether a geometry suits the frames as it is, or only with their rows flipped. It needs no calibrant.
import { toFailure } from '../../model/errors.ts';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { withImageFlipped } from '../../model/geometry/poni.ts';
import type { Point, Recipe, Shape } from '../../model/recipe.ts';
import { withoutGeometry } from '../../model/results/basis.ts';
import { native } from '../base/native/addon.ts';
import type { PixelBox } from '../base/native/distortion.ts';
import type { Distortion } from '../base/native/geometry.ts';
import { runNative } from '../base/native/run-native.ts';
import { planOfFrame, shapeOf } from '../frames/series/series.ts';
import { beamOf } from '../instrument/placement/guides.ts';
import { pixelAngleOf, placementOf, requireFittingShape } from '../instrument/placement/placement.ts';
import { DistortionBuilder } from './corrections/distortion-builder.ts';
import { withFramesPanels } from './opening/flat-geometry.ts';
import type { Prepared } from './prepared.ts';
import type { Preparer } from './preparer.ts';
import { correctionOf } from './request.ts';

export type RingVerdict = 'as it is' | 'flipped' | undefined;

const samples = 250_000;
/** How many times more contrast the rings must explain than noise does, and than any rival geometry does. */
const [leastOverChance, leastLead] = [2, 1.3];
/** Any texture can explain so little, but only rings lose most of it when they are moved. */
const faint = { share: 0.05, leastLead: 2 };
/** Half an image has shorter arcs, which tell their centre less well. */
const leastLeadInHalf = 1.1;
/** In pixels. The winner must also beat itself moved so far either way, or it is only the better of two misfits. */
const decoyShift = 16;

interface Reading {
  geometry: Geometry;
  distortion?: Distortion;
}

interface Contrast {
  /** Of the image's fine contrast, which rings explain beyond what they would explain in noise. */
  share: number;
  byChance: number;
}

/** A frame, or a part of it. */
interface Evidence {
  image: Float32Array;
  within?: PixelBox;
}

function contrastOf({ geometry, distortion }: Reading, evidence: Evidence, shape: Shape): Contrast {
  const placement = placementOf(geometry, shape, distortion);
  const pixelAngle = pixelAngleOf(placement);
  const { explained, byChance } = native.profileRings({ placement, ...evidence, pixelAngle, samples });
  return { share: explained - byChance, byChance };
}

/** A pair for each axis, since short arcs tell their centre along one axis only. */
function decoysOf({ geometry, distortion }: Reading): Reading[][] {
  const { pose, detector } = geometry;
  return (['poni1', 'poni2'] as const).map((name, axis) =>
    [-1, 1].map((sign) => {
      const moved = pose[name] + sign * decoyShift * (detector.pixelSize[axis] ?? 0);
      return { geometry: { ...geometry, pose: { ...pose, [name]: moved } }, distortion };
    }),
  );
}

/** Where rings explain nearly everything, a lead shows only in what they leave. */
function leads({ share, byChance }: Contrast, other: Contrast, lead: number): boolean {
  return share > leastOverChance * byChance && (share > lead * other.share || 1 - other.share > lead * (1 - share));
}

function isCentred(winner: Reading, best: Contrast, evidence: Evidence, shape: Shape, lead: number): boolean {
  return decoysOf(winner).some((pair) => pair.every((decoy) => leads(best, contrastOf(decoy, evidence, shape), lead)));
}

function winsInHalf(winner: Reading, rival: Reading, half: Evidence, shape: Shape): boolean {
  const best = contrastOf(winner, half, shape);
  return (
    leads(best, contrastOf(rival, half, shape), leastLeadInHalf) &&
    isCentred(winner, best, half, shape, leastLeadInHalf)
  );
}

/** The image on one side of a line through the beam, or through its middle if the beam is near or beyond its edge. */
function halfOf(image: Float32Array, shape: Shape, beam: Point | null, axis: 0 | 1, side: 0 | 1): Evidence {
  const [rows, columns] = shape;
  const [length, centre = 0] = [shape[axis], axis === 0 ? beam?.row : beam?.column];
  const line = Math.round(Math.abs(centre / length - 0.5) < 0.4 ? centre : length / 2);
  const [start, size] = side === 0 ? [0, line] : [line, length - line];
  const part = axis === 0 ? { top: start, height: size } : { left: start, width: size };
  return { image, within: { top: 0, left: 0, height: rows, width: columns, ...part } };
}

/** One bright spot or one edge can pass for a ring, so both halves of the image must show rings by themselves. */
function judge(asItIs: Reading, flipped: Reading, image: Float32Array, shape: Shape): RingVerdict {
  const [own, other] = [contrastOf(asItIs, { image }, shape), contrastOf(flipped, { image }, shape)];
  const isFlipped = other.share > own.share;
  const [winner, rival] = isFlipped ? [flipped, asItIs] : [asItIs, flipped];
  const [best, second] = isFlipped ? [other, own] : [own, other];
  const lead = best.share < faint.share ? faint.leastLead : leastLead;
  if (!leads(best, second, lead) || !isCentred(winner, best, { image }, shape, lead)) return undefined;
  const beam = beamOf(placementOf(winner.geometry, shape));
  const hasRings = ([0, 1] as const).some((axis) =>
    ([0, 1] as const).every((side) => winsInHalf(winner, rival, halfOf(image, shape, beam, axis, side), shape)),
  );
  if (!hasRings) return undefined;
  return isFlipped ? 'flipped' : 'as it is';
}

async function correctedFrame(prepared: Prepared, frame: number): Promise<Float32Array | undefined> {
  const { series } = prepared;
  const value = new Float32Array(series.rows * series.columns);
  try {
    const request = { ...correctionOf(prepared, [{ id: 'cpu' }], [frame]), plan: planOfFrame(series, frame) };
    await runNative(native.correct, { ...request, outputs: { value } });
    return value;
  } catch (error) {
    // A missing or damaged frame says nothing here. A job that needs it will refuse it.
    if (toFailure(error).code === 'fault') throw error;
    return undefined;
  }
}

/** The first frame may be blank. The selected range comes last, so that the parts of a divided series agree. */
function framesToTry({ series: { frames }, recipe }: Prepared): number[] {
  return [...new Set([0, Math.floor(frames / 2), frames - 1, recipe.series.frames?.start ?? 0])];
}

/** Undefined where the frames have no rings about either beam, or fit both alike. */
export async function judgeByRings(recipe: Recipe, geometry: Geometry, preparer: Preparer): Promise<RingVerdict> {
  const prepared = await preparer.prepare(withoutGeometry({ ...recipe, geometry }));
  const shape = shapeOf(prepared.series);
  const distortions = new DistortionBuilder();
  const readingOf = async (given: Geometry): Promise<Reading> => {
    // A PONI's spline is flipped with its rows.
    const placed = withFramesPanels({ ...prepared, recipe: { ...recipe, geometry: given } }).recipe;
    const built = await distortions.forFrames(placed, shape, prepared.recognised.model);
    requireFittingShape(built.geometry ?? given, shape);
    return { geometry: built.geometry ?? given, distortion: built.distortion };
  };
  const asItIs = await readingOf(geometry);
  const flipped = await readingOf(withImageFlipped(geometry));
  for (const frame of framesToTry(prepared)) {
    const image = await correctedFrame(prepared, frame);
    const verdict = image && judge(asItIs, flipped, image, shape);
    if (verdict) return verdict;
  }
  return undefined;
}

/** The one geometry whose rings the frames show. Undefined unless it leads in each frame that is tried. */
export async function bestByRings(
  recipe: Recipe,
  geometries: Geometry[],
  preparer: Preparer,
): Promise<Geometry | undefined> {
  const prepared = await preparer.prepare(withoutGeometry({ ...recipe, geometry: null }));
  const shape = shapeOf(prepared.series);
  const winners = new Set<Geometry>();
  for (const frame of new Set([...framesToTry(prepared), Math.min(1, prepared.series.frames - 1)])) {
    const image = await correctedFrame(prepared, frame);
    if (!image) continue;
    const [best, second] = geometries
      .map((geometry) => ({ geometry, ...contrastOf({ geometry }, { image }, shape) }))
      .sort((a, b) => b.share - a.share);
    if (!best || !second) continue;
    const lead = best.share < faint.share ? faint.leastLead : leastLead;
    if (!leads(best, second, lead) || !isCentred(best, best, { image }, shape, lead)) return undefined;
    winners.add(best.geometry);
  }
  return winners.size === 1 ? [...winners][0] : undefined;
}
