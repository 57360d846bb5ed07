// GSAS-II's image controls. Lengths are in millimetres, x counts columns, and the distance is that of the normal.
import { z } from 'zod';
import { withField, type Geometry } from '../../../../model/geometry/geometry.ts';
import { stepped } from '../../../../model/geometry/vector.ts';
import type { Input } from '../../../../model/input.ts';
import { conflict, note, noticesOf } from '../../../../model/notice.ts';
import type { Point, Shape } from '../../../../model/recipe.ts';
import { fieldThrough } from '../../distortion/fitted-field.ts';
import { placementOf } from '../../placement/placement.ts';
import { pointOnPanel, positionOf, twoThetaOf } from '../../placement/positions.ts';
import { KeyedLines } from '../keyed-lines.ts';
import { requirePixelSize } from '../pixel-size.ts';
import { remarkedShape, remarksIn } from '../remarks.ts';
import { requireShape, type FramesHint, type ReadGeometry } from './described.ts';
import { radians, tiltedGeometry } from './tilted-plane.ts';

export const looksLikeGsas2 = (text: string): boolean => /^[ \t]*(center|azmthOff|DetDepth)\s*:/im.test(text);

/** GSAS-II takes each pixel to lie further along the beam, by `reach` times 1 - cos 2θ. That is a smooth distortion. */
function withPenetration(geometry: Geometry, shape: Shape, reach: number): Geometry {
  const placement = placementOf(geometry, shape);
  const shiftAt = (point: Point): Point => {
    const position = positionOf(placement, point);
    const ray = stepped(position, [0, 0, 1], reach * (1 - Math.cos(twoThetaOf(position))), position, 0);
    const { row, column } = pointOnPanel(placement, placement.plane, ray);
    return { row: row - point.row, column: column - point.column };
  };
  return withField({ ...geometry, detector: { ...geometry.detector, shape } }, fieldThrough(shiftAt, shape));
}

export function readGsas2(text: string, input: Input, frames?: FramesHint): ReadGeometry {
  const { file } = input;
  const lines = new KeyedLines(text, file, "a file of GSAS-II's image controls", /:/);
  const remarks = remarksIn(text);
  const [distance, tilt] = [lines.positive('distance'), lines.number('tilt')];
  const [x, y] = lines.lists('center', z.tuple([z.number(), z.number()]), 'two numbers, as [x, y]');
  const plane = tiltedGeometry(
    {
      ...{ directDistance: distance / Math.cos(radians(tilt)) / 1000, centre: [y / 1000, x / 1000], tilt },
      // Its rotation is the azimuth of the axis that the plane is tilted about.
      ...{ towards: lines.number('rotation') + 90, turn: lines.number('azmthOff', 0) },
      wavelength: lines.wavelength('wavelength'),
      pixelSize: requirePixelSize(input, remarks, frames?.pixelSize),
      ...{ shape: remarkedShape(remarks), isFlipped: remarks?.flipped === 1 },
    },
    file,
  );
  const written = lines.number('DetDepth', 0);
  // Above 0.5 it is in the unit of older releases, which GSAS-II converts so.
  const depth = written > 0.5 ? written / distance : written;
  const geometry =
    depth === 0
      ? plane
      : withPenetration(plane, requireShape(remarkedShape(remarks), frames, file), (depth * distance ** 2) / 1e6);
  const armAngle = lines.number('det2theta', remarks ? 0 : ((frames?.armAngle ?? 0) * 180) / Math.PI);
  const lacks = (what: string): ReturnType<typeof conflict> =>
    conflict('geometry-read', `${what}, so the rings would lie off their angles.`, { file });
  return {
    geometry,
    notices: noticesOf(
      depth !== 0 && note('geometry-read', 'its penetration, DetDepth, is applied as a smooth distortion.', { file }),
      armAngle !== 0 &&
        lacks(`its values leave out the arm's angle of ${Number(armAngle.toPrecision(6))}°, which GSAS-II adds`),
      lines.number('sag', 0) !== 0 && lacks('its sag cannot be applied'),
    ),
  };
}
