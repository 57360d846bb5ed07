// The panels as the sample sees them.
import { expect, it } from 'vitest';
import { assembledImage, assembledMap } from '../../electron/core/instrument/placement/assembled.ts';
import { placementOf } from '../../electron/core/instrument/placement/placement.ts';
import { azimuthOf, pointOfRay, twoThetaOf } from '../../electron/core/instrument/placement/positions.ts';
import { stepped } from '../../electron/model/geometry/vector.ts';
import { everything, rightAngle } from '../support/panels.ts';
import { recipeFrom } from '../support/series.ts';

const placed = (geometry) =>
  placementOf(recipeFrom({ series: { files: ['a'] }, geometry }).geometry, geometry.detector.shape);

/** Panels of 2 × 3 pixels of 1 mm, each with its origin in mm. */
const withPanelsAt = (origins, pose = {}) =>
  placed({
    ...rightAngle,
    pose: { ...rightAngle.pose, distance: 1, ...pose },
    detector: {
      ...{ shape: [2 * origins.length, 3], pixelSize: [1e-3, 1e-3] },
      panels: origins.map((origin, at) => ({
        ...{ top: 2 * at, left: 0, height: 2, width: 3 },
        frame: { origin: origin.map((part) => part / 1000), rowAxis: [1, 0, 0], columnAxis: [0, 1, 0] },
      })),
    },
  });

it('moves panels of one plane by whole cells, however that plane is tilted', () => {
  const map = assembledMap(
    withPanelsAt(
      [
        [0, 0, 0],
        [-3, -1, 0],
      ],
      { rot1: 0.3, rot2: -0.2, poni1: 0.01 },
    ),
  );
  expect([map.shape, map.offset]).toEqual([
    [5, 4],
    [-3, -1],
  ]);
  expect([...map.source]).toEqual([6, 7, 8, -1, 9, 10, 11, -1, -1, -1, -1, -1, -1, 0, 1, 2, -1, 3, 4, 5]);
  const image = assembledImage(
    map,
    new Float32Array(12).map((_, pixel) => pixel / 2),
  );
  expect([...image.slice(0, 5)]).toEqual([3, 3.5, 4, NaN, 4.5]);
});

it('shows each pixel once where a panel lies half a pixel off the cells', () => {
  const { source } = assembledMap(withPanelsAt([[-0.5, -1.5, 0]]));
  expect([...source].filter((pixel) => pixel >= 0)).toEqual([0, 1, 2, 3, 4, 5]);
});

it('lets the nearer panel hide the farther', () => {
  const overlapping = (depth) =>
    [
      ...assembledMap(
        withPanelsAt([
          [0, 0, 0],
          [0, 1, depth],
        ]),
      ).source,
    ].slice(0, 4);
  expect(overlapping(1)).toEqual([0, 1, 2, 8]);
  expect(overlapping(-0.1)).toEqual([0, 6, 7, 8]);
});

it("shows in each cell the pixel that the cell's ray meets", () => {
  const placement = placed(everything(2));
  const { shape, source, screen } = assembledMap(placement);
  let [shown, differing] = [0, 0];
  for (let cell = 0; cell < source.length; cell += 7) {
    const [row, column] = [Math.floor(cell / shape[1]) + 0.5, (cell % shape[1]) + 0.5];
    const ray = stepped(screen.corner, screen.rowStep, row, screen.columnStep, column);
    const point = pointOfRay(placement, twoThetaOf(ray), azimuthOf(ray));
    const met = point ? Math.floor(point.row) * placement.columns + Math.floor(point.column) : -1;
    shown += Number(met >= 0);
    differing += Number(met !== source[cell]);
  }
  expect(shown).toBeGreaterThan(1000);
  // The cells are sampled 1/4096 off their middle.
  expect(differing).toBeLessThan(shown / 500);
});

it('keeps to its size, by cropping or by larger cells', () => {
  const placement = placed(rightAngle);
  const [mostCells, front] = [200_000, 264 * 256];
  const cropped = assembledMap(placement, { mostCells });
  expect(cropped.source.length).toBeLessThanOrEqual(mostCells);
  expect(cropped.screen.rowStep).toEqual(placement.plane.rowStep);
  expect(new Set(cropped.source.filter((pixel) => pixel >= front)).size).toBe(256 * 256);
  const coarse = assembledMap(placement, { mostCells: 20_000, beyond: 'coarsen', projection: 'stereographic' });
  expect(coarse.source.length).toBeLessThanOrEqual(20_000);
  expect(coarse.source.length).toBeGreaterThan(15_000);
});

it('shows every pixel of a roof that reaches behind the sample, in the stereographic projection', () => {
  const { source } = assembledMap(placed(rightAngle), { projection: 'stereographic' });
  const roof = new Set(source.filter((pixel) => pixel >= 0 && pixel < 64 * 256));
  expect(roof.size).toBe(64 * 256);
});
