// Flat panels moved to where they come closest to pixels that a format cannot describe, and how far off they stay.
import { turnedAbout } from '../../model/geometry/motions.ts';
import { dot, lengthOf, scaled, stepped, unit, type Vector } from '../../model/geometry/vector.ts';
import type { Point } from '../../model/recipe.ts';
import { minimise } from '../base/least-squares.ts';
import { native } from '../base/native/addon.ts';
import type { Panel, Placement } from '../base/native/geometry.ts';
import { clamp } from '../base/numbers.ts';
import { positionOf, surfaceAt, undistorted } from '../instrument/placement/positions.ts';

/** What the receiver is to match, over the pixels that are not masked. */
export interface Target {
  placement: Placement;
  mask?: Uint8Array;
  /** The receiver has the distortion too. */
  keepsDistortion: boolean;
}

/** A pixel as the receiver counts it, and the ray that it really records. */
interface Sample {
  point: Point;
  ray: Vector;
}

const [allSamples, fewestSamples, mostSamples] = [8000, 150, 3000];
const tile = 32;
/** In pixels: the fit goes on until its steps gain less than this. */
const precision = 1e-3;
/** In pixels for each radian. A far panel's tilt hardly shows, and must not be spent on next to nothing. */
const costOfTilt = 0.5;

function samplesAt({ placement, keepsDistortion }: Target, pixels: number[]): Sample[] {
  return pixels.flatMap((at) => {
    const point = { row: Math.floor(at / placement.columns) + 0.5, column: (at % placement.columns) + 0.5 };
    const ray = positionOf(placement, point);
    return Number.isFinite(lengthOf(ray))
      ? { point: keepsDistortion ? undistorted(placement, point) : point, ray }
      : [];
  });
}

/** About `count` of a panel's unmasked pixels, evenly spread however few and scattered those are. */
function spreadOver({ placement: { columns }, mask }: Target, panel: Panel, count: number): number[] {
  const { top, left, height, width } = panel;
  const eachUnmasked = (visit: (at: number) => void): void => {
    for (let row = top; row < top + height; row++)
      for (let at = row * columns + left, end = at + width; at < end; at++) if (!mask?.[at]) visit(at);
  };
  let [unmasked, seen, wanted] = [0, 0, 0];
  eachUnmasked(() => unmasked++);
  const picked: number[] = [];
  eachUnmasked((at) => {
    if (seen++ < wanted) return;
    // The golden ratio keeps the picks from lining up in columns.
    wanted = ((picked.push(at) + ((picked.length * 0.618034) % 1)) * unmasked) / count;
  });
  return picked;
}

/** From the receiver's pixel to where the ray meets its panel, along rows and columns, in the pixel's shorter side. */
function missOn(panel: Panel, { point, ray }: Sample): [number, number] {
  const { corner, normal, rowStep, columnStep, pixelSize } = panel;
  const miss = stepped(scaled(ray, dot(corner, normal) / dot(ray, normal)), surfaceAt(panel, point), -1, ray, 0);
  const along = (step: Vector): number => dot(miss, unit(step)) / Math.min(...pixelSize);
  return [along(rowStep), along(columnStep)];
}

/** Three shifts in pixels, then three turns about its middle in radians: along and about its rows, columns and normal. */
function moved<Flat extends Panel>(panel: Flat, values: readonly number[]): Flat {
  const { corner, rowStep, columnStep, normal, height, width, pixelSize } = panel;
  const combined = ([a = 0, b = 0, c = 0]: number[]): Vector =>
    stepped(scaled(normal, c), unit(rowStep), a, unit(columnStep), b);
  const turn = combined(values.slice(3));
  const turned = (vector: Vector): Vector =>
    lengthOf(turn) > 0 ? turnedAbout(unit(turn), lengthOf(turn), vector) : vector;
  const shifted = stepped(corner, combined(values.slice(0, 3)), Math.min(...pixelSize), corner, 0);
  const middle = stepped(shifted, rowStep, height / 2, columnStep, width / 2);
  const axes = { rowStep: turned(rowStep), columnStep: turned(columnStep), normal: turned(normal) };
  const first = stepped(middle, axes.rowStep, -height / 2, axes.columnStep, -width / 2);
  return { ...panel, ...axes, corner: first, distance: dot(first, axes.normal) };
}

function fitted<Flat extends Panel>(panel: Flat, samples: Sample[]): Flat {
  if (samples.length === 0) return panel;
  const weight = Math.sqrt(samples.length);
  const costs = [1e-5, 1e-5, 1e-5, costOfTilt, costOfTilt, 1e-3];
  const residuals = (values: readonly number[]): number[] => {
    const tried = moved(panel, values);
    const restraints = values.map((value, index) => value * weight * (costs[index] ?? 0));
    return [...samples.flatMap((sample) => missOn(tried, sample)), ...restraints].map((miss) => miss / precision);
  };
  const steps = [1e-3, 1e-3, 1e-3, 1e-6, 1e-6, 1e-6];
  return moved(panel, minimise({ residuals, steps }, [0, 0, 0, 0, 0, 0], 12).values);
}

function anglesOf(placement: Placement): Record<'twoTheta' | 'azimuth', Float32Array> {
  const pixels = placement.rows * placement.columns;
  const angles = { twoTheta: new Float32Array(pixels), azimuth: new Float32Array(pixels) };
  native.fillAngles({ placement, ...angles });
  return angles;
}

/** Looks at every unmasked pixel's direction, and measures the worst of each tile exactly. */
function largestMiss(target: Target, panels: Panel[]): number {
  const { placement, mask, keepsDistortion } = target;
  const distortion = keepsDistortion ? placement.distortion : undefined;
  const ours = anglesOf(placement);
  const theirs = anglesOf({ ...placement, modules: panels, hasFreePanels: true, distortion, parallax: undefined });
  const apart = (at: number): number => {
    const twoTheta = ours.twoTheta[at] ?? NaN;
    const turn = Math.abs((ours.azimuth[at] ?? NaN) - (theirs.azimuth[at] ?? NaN));
    return (twoTheta - (theirs.twoTheta[at] ?? NaN)) ** 2 + (Math.min(turn, 2 * Math.PI - turn) * twoTheta) ** 2;
  };
  const worstIn = (top: number, bottom: number, left: number, right: number): number[] => {
    let [most, worst] = [-1, -1];
    for (let row = top; row < bottom; row++) {
      for (let at = row * placement.columns + left; at < row * placement.columns + right; at++) {
        const size = mask?.[at] ? -1 : apart(at);
        if (size > most) [most, worst] = [size, at];
      }
    }
    // On a steep panel, a smaller angle at the tile's edge may be the longer way.
    const corners = [top, bottom - 1].flatMap((row) =>
      [left, right - 1].map((column) => row * placement.columns + column),
    );
    return worst < 0 ? [] : [worst, ...corners.filter((at) => !mask?.[at])];
  };
  let largest = 0;
  for (const panel of panels) {
    const [bottom, right] = [panel.top + panel.height, panel.left + panel.width];
    for (let top = panel.top; top < bottom; top += tile) {
      for (let left = panel.left; left < right; left += tile) {
        const worst = worstIn(top, Math.min(top + tile, bottom), left, Math.min(left + tile, right));
        for (const sample of samplesAt(target, worst))
          largest = Math.max(largest, Math.hypot(...missOn(panel, sample)));
      }
    }
  }
  return largest;
}

/** Each panel moves as a whole, by least squares. The error is the largest that is left, in pixels. */
export function closestPanels<Flat extends Panel>(target: Target, starts: Flat[]): { panels: Flat[]; error: number } {
  const count = clamp(allSamples / starts.length, fewestSamples, mostSamples);
  const panels = starts.map((start) => fitted(start, samplesAt(target, spreadOver(target, start, count))));
  return { panels, error: largestMiss(target, panels) };
}
