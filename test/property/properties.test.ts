import fc from 'fast-check';
import { expect, it } from 'vitest';
import { native } from '../../electron/core/base/native/addon.ts';
import { composeMask } from '../../electron/core/correct/painting/compose.ts';
import { parsePoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { formatPoni } from '../../electron/core/instrument/files/poni-writer.ts';
import { placementOfPoni, pointOfRay, twoThetaAt } from '../../electron/core/instrument/placement/placement.ts';
import { toFailure } from '../../electron/model/errors.ts';
import { parseDecimal } from '../../electron/model/text/decimal.ts';
import { holds } from '../../renderer/mask/shape-editing.ts';
import { poniG, shapeG } from '../support/fixtures.ts';

fc.configureGlobal({ seed: 20261225, numRuns: 300 });

const between = (min: number, max: number) => fc.double({ min, max, noNaN: true }).map((value) => value + 0);
const geometries = fc
  .record({
    distance: between(0.05, 5),
    poni1: between(-0.05, 0.1),
    poni2: between(-0.05, 0.1),
    rot1: between(-0.4, 0.4),
    rot2: between(-0.4, 0.4),
    rot3: between(-3, 3),
    pixel1: between(1e-5, 2e-4),
    pixel2: between(1e-5, 2e-4),
    wavelength: fc.option(between(1e-11, 3e-10)),
    orientation: fc.constantFrom(1, 2, 3, 4),
  })
  .map((values) => ({ ...parsePoni(poniG(), 'g.poni').geometry, shape: shapeG, ...values }));

it('a number survives being typed with a point or a comma', () => {
  fc.assert(
    fc.property(between(-1e300, 1e300), (value) => {
      expect([parseDecimal(`${value}`), parseDecimal(` ${value} `.replace('.', ','))]).toEqual([value, value]);
    }),
  );
  expect(['', '1,5,2', '1.5,2', '0x10', '1e999', '1 5', '1mm'].map(parseDecimal)).toEqual(Array(7).fill(undefined));
});

it('a PONI keeps every bit of its geometry', () => {
  fc.assert(
    fc.property(geometries, (geometry) => {
      const read = parsePoni(formatPoni(geometry, shapeG), 'g.poni');
      expect([read.geometry, read.notices]).toEqual([geometry, []]);
    }),
  );
});

it('a garbled PONI is read or refused, and is never a fault', () => {
  const text = poniG({ version: 3 });
  fc.assert(
    fc.property(fc.nat(text.length), fc.nat(20), fc.string({ unit: 'binary' }), (at, length, inserted) => {
      try {
        expect(
          parsePoni(text.slice(0, at) + inserted + text.slice(at + length), 'g.poni').geometry.distance,
        ).toBeGreaterThan(0);
      } catch (error) {
        expect(toFailure(error).code).toBe('bad-poni');
      }
    }),
  );
});

it('a ring drawn at an angle lies on pixels of that angle', () => {
  fc.assert(
    fc.property(geometries, between(0, 0.8), between(0, 7), (geometry, twoTheta, azimuth) => {
      const placement = placementOfPoni(geometry, shapeG);
      const { row, column } = pointOfRay(placement, twoTheta, azimuth);
      expect(twoThetaAt(placement, row - 0.5, column - 0.5)).toBeCloseTo(twoTheta, 9);
    }),
  );
});

it('a shape masks the pixels whose centres it holds, also where it leaves the image', () => {
  // An irrational step keeps outlines off the centres themselves.
  const position = fc.integer({ min: -40, max: 120 }).map((steps) => (steps * Math.PI) / 10);
  const size = fc.integer({ min: 1, max: 90 }).map((steps) => (steps * Math.E) / 9);
  const shapes = fc.oneof(
    fc.record({
      kind: fc.constantFrom('rectangle', 'ellipse'),
      top: position,
      left: position,
      height: size,
      width: size,
    }),
    fc.record({
      kind: fc.constant('polygon'),
      points: fc.array(fc.record({ row: position, column: position.map((at) => at + Math.SQRT2) }), {
        minLength: 3,
        maxLength: 9,
      }),
    }),
  );
  fc.assert(
    fc.property(shapes, (shape) => {
      const mask = [...composeMask([19, 27], [{ layer: 'drawn', shapes: [shape] }])].map(Boolean);
      expect(mask).toEqual(mask.map((_, i) => holds(shape, { row: Math.floor(i / 27) + 0.5, column: (i % 27) + 0.5 })));
    }),
  );
});

it('shapes that share an edge through pixel centres neither overlap nor leave a gap', () => {
  const count = (...corners) => {
    const points = corners.map(([row, column]) => ({ row, column }));
    return native.countMasked({
      mask: composeMask([9, 9], [{ layer: 'drawn', shapes: [{ kind: 'polygon', points }] }]),
      layers: 255,
    });
  };
  expect(count([0, 0], [8, 8], [8, 0]) + count([0, 0], [0, 8], [8, 8])).toBe(64);
});
