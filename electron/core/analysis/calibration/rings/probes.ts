import type { Point, Shape } from '../../../../model/recipe.ts';
import { dot } from '../../../../model/geometry/vector.ts';
import { native } from '../../../base/native/addon.ts';
import type { PixelBox } from '../../../base/native/distortion.ts';
import type { Distortion, Placement } from '../../../base/native/geometry.ts';
import type { Turn } from '../../../base/native/rings.ts';
import { runNative } from '../../../base/native/run-native.ts';
import { clamp, norm } from '../../../base/numbers.ts';
import { pointOfRay, pointOnPanel, positionOf } from '../../../instrument/placement/positions.ts';
import { panelsCrossedBy, rayOf } from './crossing.ts';
import { compassOf } from './turn.ts';

/** An image to calibrate on. NaN marks invalid pixels. */
export interface RingImage {
  image: Float32Array;
  shape: Shape;
  /** The image after `turn`, which is the same for all of its flips and turns. */
  upright: Float32Array;
  turn: Turn;
  distortion?: Distortion;
  /** Which of the slopes that tilt every peak have been divided out. */
  levelled?: { solidAngle: boolean; polarization: boolean };
  signal?: AbortSignal;
}

/** A place on a predicted ring. */
export interface Station extends Point {
  line: number;
  azimuth: number;
  /** From 0 to 2π round the beam, and the same however the image is turned. */
  bearing: number;
  /** Towards greater 2θ. */
  normalRow: number;
  normalColumn: number;
  /** Of 2θ, for each pixel along the normal. */
  gradient: number;
  /** Of the stretch of ring that it stands for, in pixels. */
  length: number;
  /** Pixels along the ring for each radian of azimuth. */
  radius: number;
}

/** A station with how far to look inwards and outwards, and the σ to expect of the ring, all in pixels. */
export interface Probe {
  station: Station;
  inner: number;
  outer: number;
  width: number;
  /** To the neighbouring lines. */
  innerGap: number;
  outerGap: number;
}

/** `offset`, and all after it, is NaN where no ring shows. */
export interface Reading {
  station: Station;
  background: number;
  offset: number;
  error: number;
  width: number;
  height: number;
  significance: number;
  /** From the offset to the peak's centre of gravity. */
  skew: number;
}

const widestStretch = Math.PI / 12;
const nudge = 1e-5;

/** One smooth surface of a detector. */
interface Surface {
  box: PixelBox;
  compass: ReturnType<typeof compassOf>;
  /** Where a ray meets it, or would if it went on. */
  pointOf(twoTheta: number, azimuth: number): Point | undefined;
  /** The same with what moves a point only a little, where there is such a thing. */
  exactPointOf?: Surface['pointOf'];
}

function surfacesOf(placement: Placement, turn: Turn, twoTheta: number): Surface[] {
  if (placement.hasFreePanels) {
    return panelsCrossedBy(placement, twoTheta).map((box) => ({
      ...{ box, compass: { firstAzimuth: 0, sense: 1 } },
      pointOf(angle, azimuth) {
        const ray = rayOf(angle, azimuth);
        const point = pointOnPanel(placement, box, ray);
        return dot(ray, positionOf(placement, point, box)) > 0 ? point : undefined;
      },
    }));
  }
  // A step from one module to the next is no slope.
  const smooth = { ...placement, modules: [], parallax: undefined };
  const isMoved = placement.modules.length > 0 || placement.parallax;
  const surface: Surface = {
    ...{ box: placement.plane, compass: compassOf(smooth, turn) },
    pointOf: (angle, azimuth) => pointOfRay(smooth, angle, azimuth),
    exactPointOf: isMoved ? (angle, azimuth) => pointOfRay(placement, angle, azimuth) : undefined,
  };
  return panelsCrossedBy(placement, twoTheta).length > 0 ? [surface] : [];
}

/** Stations all along the part of a ring that is on the detector, about `length` pixels apart. */
export function stationsOn(
  placement: Placement,
  turn: Turn,
  twoTheta: number,
  line: number,
  length: number,
): Station[] {
  return surfacesOf(placement, turn, twoTheta).flatMap((surface) => stationsAlong(surface, twoTheta, line, length));
}

function stationsAlong(surface: Surface, twoTheta: number, line: number, length: number): Station[] {
  const { top, left, height, width } = surface.box;
  const { firstAzimuth, sense } = surface.compass;
  const stations: Station[] = [];
  for (let bearing = 0, step = 0; bearing < 2 * Math.PI - step / 2; bearing += step) {
    const azimuth = ((firstAzimuth + sense * bearing + 5 * Math.PI) % (2 * Math.PI)) - Math.PI;
    const here = surface.pointOf(twoTheta, azimuth);
    const ahead = surface.pointOf(twoTheta, azimuth + sense * nudge);
    step = 0.02;
    if (!here || !ahead) continue;
    const [down, along] = [(ahead.row - here.row) / nudge, (ahead.column - here.column) / nudge];
    const radius = norm(down, along);
    const outside = Math.max(top - here.row, here.row - top - height, left - here.column, here.column - left - width);
    step = clamp(Math.max(length, outside / 2) / radius, 1e-5, widestStretch);
    const beyond = outside > 0 ? undefined : surface.pointOf(twoTheta * (1 + nudge), azimuth);
    if (!beyond) continue;
    const spread = ((beyond.row - here.row) * along - (beyond.column - here.column) * down) / radius;
    const { row, column } = surface.exactPointOf?.(twoTheta, azimuth) ?? here;
    const [normalRow, normalColumn] = [(Math.sign(spread) * along) / radius, (-Math.sign(spread) * down) / radius];
    const gradient = (twoTheta * nudge) / Math.abs(spread);
    stations.push({
      row,
      column,
      line,
      azimuth,
      bearing,
      normalRow,
      normalColumn,
      gradient,
      length: step * radius,
      radius,
    });
  }
  return stations;
}

/** Looks well beyond the ring's flanks, and `slack` more. A close neighbour is taken in up to its crest, and fitted too. */
export function probeAt(station: Station, angles: readonly number[], width: number, slack = 0): Probe {
  const { line, gradient } = station;
  const gapTo = (other: number): number => Math.abs((angles[other] ?? Infinity) - (angles[line] ?? 0)) / gradient;
  const [innerGap, outerGap] = [gapTo(line - 1), gapTo(line + 1)];
  const wanted = 4.5 * width + 1.5 + slack;
  const reach = (gap: number, next: number): number => {
    const clear = gap - 3.5 * width;
    return clear > 3.5 * width + 0.5
      ? Math.min(wanted, clear)
      : Math.min(gap + 0.5 * width, Math.max(0.6 * gap, next - 2.5 * width));
  };
  const inner = Math.min(reach(innerGap, gapTo(line - 2)), (angles[line] ?? 0) / gradient / 2);
  return { station, inner, outer: reach(outerGap, gapTo(line + 2)), width, innerGap, outerGap };
}

/** Whether the neighbouring lines lie at least so many σ away. */
export const hasRoom = ({ innerGap, outerGap, width }: Probe, widths: number): boolean =>
  Math.min(innerGap, outerGap) > widths * width + 0.6;

/** Leaves out the probes that lie mostly on invalid pixels. */
export async function readProbes(
  ringImage: RingImage,
  placement: Placement,
  angles: readonly number[],
  list: readonly Probe[],
): Promise<Reading[]> {
  const probes = new Float64Array(13 * list.length);
  list.forEach(({ station, inner, outer, width, innerGap, outerGap }, index) => {
    const { row, column, normalRow, normalColumn, line, gradient, length, radius } = station;
    const [halfLength, bend] = [length / 2, length ** 2 / 4 / radius];
    const place = [row, column, normalRow, normalColumn, angles[line] ?? 0, gradient, halfLength, bend];
    probes.set([...place, inner, outer, width, innerGap, outerGap], 13 * index);
  });
  const readings = new Float64Array(7 * list.length);
  await runNative(
    native.readProbes,
    { placement, image: ringImage.image, count: list.length, probes, readings },
    ringImage,
  );
  return list
    .map(({ station }, index) => {
      const field = (offset: number): number => readings[7 * index + offset] ?? NaN;
      return {
        station,
        background: field(0),
        offset: field(1),
        error: field(2),
        width: field(3),
        height: field(4),
        significance: field(5),
        skew: field(6),
      };
    })
    .filter(({ background }) => !Number.isNaN(background));
}

export const showsRing = ({ offset }: Reading): boolean => !Number.isNaN(offset);
