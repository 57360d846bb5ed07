// Files as GSAS-II writes them.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readStoredMask } from '../../electron/core/correct/masks/mask-files.ts';
import { placementOf } from '../../electron/core/instrument/placement/placement.ts';
import { azimuthAt } from '../../electron/core/instrument/placement/positions.ts';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { anglesOf, badIn, gathered, maskWhere, missFrom, oblong, radians, shape } from '../support/exchange.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { readText } from '../support/geometry-files.ts';
import { real, realData, scratch } from '../support/paths.ts';
import { flipped, ringsG, tiffFile } from '../support/row-orders.ts';

describe("GSAS-II's image controls", () => {
  /** By its GetTthAzmDsp2. */
  const twoThetaBy =
    ({ distance, x0, y0, tilt, rotation, depth = 0 }, [height, width]) =>
    (row: number, column: number) => {
      const [x, y] = [(column + 0.5) * width - x0, (row + 0.5) * height - y0];
      const lift = Math.sin(tilt * radians) * (y * Math.cos(rotation * radians) - x * Math.sin(rotation * radians));
      const [radius, along] = [Math.sqrt(x * x + y * y - lift * lift), distance / Math.cos(tilt * radians) + lift];
      return Math.atan2(radius, along + (depth * (1 - Math.cos(Math.atan2(radius, along))) * distance ** 2) / 1000);
    };
  const values = { distance: 60, x0: 21.5, y0: 9.25, tilt: -12, rotation: 200 };
  const controls = (more = '') =>
    `type:PWDR\nwavelength:0.5\ndistance:60\ncenter:[ 21.5  9.25]\ntilt:-12.0\nrotation:200\n${more}`;

  it.each([0, 0.3])('give its 2θ, with a penetration of %s', async (depth) => {
    const file = textFile('a.imctrl', controls(`DetDepth:${depth}`));
    expect(await missFrom(file, shape, twoThetaBy({ ...values, depth }, [0.2, 0.15]), '200x150um')).toBeLessThan(0.002);
  });

  it('add azmthOff to the azimuth', () => {
    const at = (more: string) =>
      azimuthAt(placementOf(readText('a.imctrl', controls(more), shape, '200').geometry, shape), 140, 200);
    expect(at('azmthOff:25.0') - at('')).toBeCloseTo(25 * radians, 9);
  });

  it.skipIf(!realData)('of a real file give its 2θ', async () => {
    const own = {
      distance: 1118.8555366950047,
      x0: 168.59496999985376,
      y0: 173.45708080489564,
      tilt: 1.2679918237395627,
      rotation: 94.80104622234859,
    };
    const file = real('more/other-programs/nx09_strain_011.imctrl');
    expect(await missFrom(file, [2048, 2048], twoThetaBy(own, [0.2, 0.2]), '200um')).toBeLessThan(1e-6);
  });

  it("take a modular detector's pixel size, and guess no other", () => {
    expect(readText('a.imctrl', controls(), [1679, 1475]).geometry.detector.pixelSize).toEqual([1.72e-4, 1.72e-4]);
    expect(() => readText('a.imctrl', controls(), [2048, 2048])).toThrow(/size of their pixels.*a\.imctrl::200um/);
  });

  it('are a conflict where the rings fit only with the rows flipped', () => {
    const file = textFile('a.imctrl', 'wavelength:0.5\ndistance:100\ncenter:[60, 30]\ntilt:0\nrotation:0\n');
    const statusOn = (frame, ...flags) =>
      fiducial([
        'integrate',
        tiffFile(frame),
        '--geometry',
        `${file}::200um`,
        '--device',
        'cpu',
        '--out',
        join(scratch(), 'p.xy'),
        ...flags,
      ]);
    expect(statusOn(ringsG()).status).toBe(0);
    expect(statusOn(flipped(ringsG()))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('only with the rows flipped'),
    });
  });
});

describe("GSAS-II's masks", () => {
  const geometry = oblong();
  const maskOf = async (text: string, placed = geometry) =>
    badIn(await gathered(placed, { file: textFile('a.immask', `Polygons:[]\n${text}`) }));
  const where = (isBad) => badIn({ mask: maskWhere(isBad) });

  it('have spots, polygons, lines and a frame in millimetres', async () => {
    expect(await maskOf('Points:[[], [np.float64(15.0), 10.0, 3.0]]')).toEqual(
      where((row, column) => Math.hypot((row + 0.5) * 0.2 - 10, (column + 0.5) * 0.15 - 15) < 1.5),
    );
    const box = '[[3, 2], [6, 2], (6, 3), [3, 3], [3, 2]]';
    const isInBox = (row, column) => row >= 10 && row < 15 && column >= 20 && column < 40;
    expect(await maskOf(`Polygons:[${box}]\nXlines:[99]\nYlines:[7]`)).toEqual(
      where((row, column) => isInBox(row, column) || row === 99 || column === 7),
    );
    expect(await maskOf(`Frames:${box}`)).toEqual(where((row, column) => !isInBox(row, column)));
  });

  it('have rings and arcs, whose azimuth runs from rising columns towards rising rows', async () => {
    const { twoTheta, azimuth } = anglesOf({ geometry });
    const within = (at: number, middle: number) => Math.abs(twoTheta[at] / radians - middle) < 0.5;
    expect(await maskOf('Rings:[[8.0, 1.0]]\nArcs:[[15.0, [200, 250], 1.0]]')).toEqual(
      [...twoTheta.keys()].filter(
        (at) => within(at, 8) || (within(at, 15) && Math.abs(azimuth[at] / radians + 135) < 25),
      ),
    );
    const upright = (orientation, Poni1) => oblong({ orientation }, { Rot1: 0, Rot2: 0, Rot3: 0, Poni1 });
    const arc = 'Arcs:[[5.0, [20, 70], 1.0]]';
    expect(await maskOf(arc, upright(2, 0.02))).toEqual(await maskOf(arc, upright(3, 0.01)));
  });

  it('say what they leave out', async () => {
    const file = textFile('a.immask', 'Rings:[[8, 1]]\nPolygons:[]\nThresholds:[(0, 900), [5, 900]]');
    const { notices } = await readStoredMask({ file }, { shape });
    expect(notices.map(({ text }) => text).join()).toMatch(/keeps 5 to 900.*rings or arcs, which are left out/);
  });

  it('move their rings with the geometry, in a job that reads nothing else of it', () => {
    const mask = textFile('a.immask', 'Rings:[[5.0, 1.0]]\nPolygons:[]');
    const frames = imageFile('uint16', shapeG, () => 1);
    const masked = (Distance: number) =>
      384 * 512 -
      fiducialJson([
        'correct',
        frames,
        '--poni',
        textFile('g.poni', poniG({ Distance })),
        '--mask',
        mask,
        '--device',
        'cpu',
        '--out',
        join(scratch(), 'x.h5'),
      ]).frames[0].valid;
    expect(masked(0.2) / masked(0.1)).toBeCloseTo(4, 1);
  });

  it.skipIf(!realData)('of a real file cover its beamstop', async () => {
    const file = real('more/other-programs/DiffractionMask_GSAS.immask');
    const { bitmap } = await readStoredMask({ file }, { shape: [2048, 2048], pixelSize: [2e-4, 2e-4] });
    const at = (x: number, y: number) => bitmap[Math.floor(y / 0.2) * 2048 + Math.floor(x / 0.2)] > 0;
    expect([at(80, 90), at(130, 128), at(128, 110)]).toEqual([true, true, false]);
  });
});
