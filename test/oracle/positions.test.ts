import { describe, expect, it } from 'vitest';
import { native } from '../../electron/core/base/native/addon.ts';
import { readPoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { polarizationMap, solidAngleMap } from '../../electron/core/instrument/placement/angle-maps.ts';
import { placementOfPoni } from '../../electron/core/instrument/placement/placement.ts';
import {
  azimuthAt,
  cornersAt,
  parallaxShift,
  pointOfRay,
  positionAt,
  twoThetaAt,
} from '../../electron/core/instrument/placement/positions.ts';
import { fit2dOf } from '../../electron/model/geometry/fit2d.ts';
import { poniG, shapeG, textFile } from '../support/fixtures.ts';
import { geometryG } from '../support/powder.ts';
import { geometryOf } from '../../electron/model/geometry/poni.ts';
import { python } from '../support/python.ts';

const [rows, columns] = shapeG;
const pixels = [
  [0, 0],
  [383, 0],
  [0, 511],
  [200, 7],
  [191, 300],
  [192, 300],
];
const still = { shiftRow: 0, shiftColumn: 0, rotation: 0, shiftNormal: 0 };
const halves = (lower) =>
  [0, 192].map((top) => ({ top, left: 0, height: 192, width: 512, ...still, ...(top > 0 && lower) }));
const near = (vector, digits) => vector.map((part) => expect.closeTo(part, digits));

describe('where a pixel lies', () => {
  it("is where pyFAI puts it with parallax, and FIT2D's values are pyFAI's", () => {
    const pose = { version: 3, Distance: 0.04, Rot1: 0.1, Rot2: -0.2, Rot3: 0.3, Parallax: 'True' };
    const sensors = [
      { material: 'Si', thickness: 1e-3 },
      { material: 'CdTe', thickness: 7.5e-4 },
    ];
    const files = sensors.map((sensor) => textFile('g.poni', poniG({ ...pose, config: { sensor, pixel2: 1.5e-4 } })));
    const answers = python('oracle/calibration.py', 'positions', JSON.stringify([files, shapeG, pixels]));
    files.forEach((file, index) => {
      const { geometry } = readPoni(file);
      const { centres, directDist, centerX, centerY, tilt, tiltPlanRotation } = answers[index];
      const [placement, flat] = [true, false].map((parallax) => placementOfPoni({ ...geometry, parallax }, shapeG));
      expect(pixels.map(([row, column]) => positionAt(placement, row, column))).toEqual(
        centres.map((centre) => near(centre, 7)),
      );
      expect(twoThetaAt(flat, 383, 0) - twoThetaAt(placement, 383, 0)).not.toBeCloseTo(0, 4);
      expect(Object.values(fit2dOf(geometry, shapeG))).toEqual(
        near([directDist, centerX, centerY, tilt, tiltPlanRotation], 6),
      );
    });
  });

  it('is 173.7 µm outward of the entry at 45° in a sensor of one attenuation length', () => {
    const parallax = { attenuation: 1 / 450e-6, thickness: 450e-6 };
    expect(parallaxShift(parallax, 1) * 1e6).toBeCloseTo(173.7, 1);
    const geometry = { ...geometryG, poni1: 1e-4, poni2: 1e-4 - 0.1 - parallaxShift(parallax, 1) };
    const twoTheta = new Float32Array(1);
    native.fillAngles({ placement: { ...placementOfPoni(geometry, [1, 1]), parallax }, twoTheta });
    expect(twoTheta[0]).toBeCloseTo(Math.PI / 4, 6);
  });

  it('follows its module', () => {
    const at = (lower, row, column) =>
      positionAt(placementOfPoni({ ...geometryG, modules: halves(lower) }, shapeG), row, column);
    expect(at({ shiftNormal: 3e-4 }, 191, 7)).toEqual(near([0.0083, -0.0585, 0.1], 12));
    expect(at({ shiftNormal: 3e-4, shiftRow: 1, shiftColumn: -2 }, 200, 7)).toEqual(
      near([0.0103, -0.0589, 0.1003], 12),
    );
    // Ten rows below the module's centre turns into ten columns beyond it.
    expect(at({ rotation: Math.PI / 2 }, 297.5, 255.5)).toEqual(near(at({}, 287.5, 265.5), 12));
  });

  it.each([1, 2, 3, 4])(
    'is the same in C++, and has its inverse, with everything at once in orientation %i',
    (orientation) => {
      const wave = (size) =>
        new Float32Array((rows + 1) * (columns + 1)).map(
          (_, at) => size * Math.sin(Math.floor(at / 513) / 90 + (at % 513) / 70),
        );
      const modules = halves({ shiftRow: 1.5, shiftColumn: -0.4, rotation: 0.004, shiftNormal: 3e-4 });
      const sensor = { material: 'Si', thickness: 1e-3 };
      const geometry = {
        ...geometryG,
        rot1: 0.1,
        rot2: -0.2,
        rot3: 0.3,
        pixel2: 1.5e-4,
        orientation,
        modules,
        sensor,
        parallax: true,
      };
      const placement = placementOfPoni(geometry, shapeG, { row: wave(2), column: wave(-3) });
      const [twoTheta, azimuth, corners] = [1, 1, 12].map((parts) => new Float32Array(rows * columns * parts));
      native.fillAngles({ placement, twoTheta, azimuth });
      native.fillCorners({ placement, into: corners });
      for (const [row, column] of pixels) {
        const pixel = row * columns + column;
        const angles = [twoThetaAt(placement, row, column), azimuthAt(placement, row, column)];
        expect([twoTheta[pixel], azimuth[pixel]]).toEqual(near(angles, 6));
        expect([...corners.subarray(12 * pixel, 12 * pixel + 12)]).toEqual(
          near(cornersAt(placement, row, column).flat(), 7),
        );
        const point = pointOfRay(placement, ...angles);
        expect([
          twoThetaAt(placement, point.row - 0.5, point.column - 0.5),
          azimuthAt(placement, point.row - 0.5, point.column - 0.5),
        ]).toEqual(near(angles, 7));
      }
    },
  );
});

describe('polarization and solid angle', () => {
  // The beam is on pixel [0, 0], and pixels [0, 1] and [1, 0] lie at 30°.
  const pixel = 0.1 * Math.tan(Math.PI / 6);
  const at30 = { ...geometryG, pixel1: pixel, pixel2: pixel, poni1: pixel / 2, poni2: pixel / 2 };
  const divisors = (factor, rot3 = 0) => [
    ...polarizationMap(geometryOf({ ...at30, rot3 }), [2, 2], { factor, axisOffset: 0 }).subarray(1, 3),
  ];

  it('have the usual conventions', () => {
    expect(divisors(1)).toEqual(near([0.75, 1], 6));
    expect(divisors(0)).toEqual(near([0.875, 0.875], 6));
    expect(divisors(1, Math.PI / 2)).toEqual(near([1, 0.75], 6));
    expect(solidAngleMap(geometryOf(at30), [2, 2], false)[1]).toBeCloseTo(0.649519, 6);
    expect(solidAngleMap(geometryOf(geometryG), shapeG, true)[150 * columns + 300] / 4e-6).toBeCloseTo(1, 4);
  });

  it('make panels at 100 and 200 mm agree', () => {
    const geometry = { ...geometryG, poni1: 192 * 2e-4, modules: halves({ shiftNormal: 0.1 }) };
    const map = solidAngleMap(geometryOf(geometry), shapeG, false);
    // A quarter of the photons reach a pixel twice as far away.
    expect((0.25 / map[192 * columns + 300]) * map[191 * columns + 300]).toBeCloseTo(1, 4);
  });

  it('follow the area of a distorted pixel', () => {
    const column = new Float32Array((rows + 1) * (columns + 1)).map((_, at) => 0.1 * ((at % 513) - 300));
    const map = solidAngleMap(geometryOf(geometryG), shapeG, false, { row: new Float32Array(column.length), column });
    expect(map[150 * columns + 300]).toBeCloseTo(1.1, 4);
  });
});
