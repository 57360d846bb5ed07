// Between the search's grid and cones, and the image's points and geometries.
import { reversedAxes } from '../../../../model/geometry/detector.ts';
import { beamOffsets } from '../../../../model/geometry/fit2d.ts';
import type { Poni } from '../../../../model/geometry/poni.ts';
import type { Point } from '../../../../model/recipe.ts';
import { clamp } from '../../../base/numbers.ts';
import { undistorted } from '../../../instrument/placement/positions.ts';
import type { RingImage } from '../rings/probes.ts';
import type { Cone } from './cone.ts';
import type { Spot } from './features.ts';

/** `template` has everything of a geometry but its pose. */
export class SearchGrid {
  private readonly aspect: number;

  constructor(
    readonly ringImage: RingImage,
    readonly template: Poni,
  ) {
    this.aspect = template.pixel2 / template.pixel1;
  }

  readonly spotOf = (point: Point): Spot => {
    const { shape, distortion } = this.ringImage;
    const { row, column } = distortion ? undistorted({ distortion, rows: shape[0], columns: shape[1] }, point) : point;
    return { x: column * this.aspect, y: row };
  };

  /** The least and the greatest 2θ on the detector, roughly. */
  anglesOn(cone: Cone): [number, number] {
    const [height, width] = [this.ringImage.shape[0], this.ringImage.shape[1] * this.aspect];
    const angleAt = (x: number, y: number): number => 2 * Math.atan(cone.levelAt({ x, y }));
    const corners = [0, width].flatMap((x) => [0, height].map((y) => angleAt(x, y)));
    return [angleAt(clamp(cone.x, 0, width), clamp(cone.y, 0, height)), Math.max(...corners)];
  }

  geometryOf({ x, y, sineX, sineY, cosine, distance }: Cone): Poni {
    const { template } = this;
    const [rows, columns] = this.ringImage.shape;
    const reversed = reversedAxes(template);
    const rot2 = Math.asin(reversed.rows ? -sineY : sineY);
    const rot1 = Math.atan2(reversed.columns ? sineX : -sineX, cosine);
    const pose = { distance: distance * cosine * template.pixel1, poni1: 0, poni2: 0, rot1, rot2 };
    const [from1, from2] = beamOffsets(pose);
    const poni1 = (reversed.rows ? rows - y : y) * template.pixel1 - from1;
    const poni2 = (reversed.columns ? columns * this.aspect - x : x) * template.pixel1 - from2;
    return { ...template, ...pose, poni1, poni2 };
  }
}
