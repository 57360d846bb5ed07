// Files as GSAS-II, ImageD11, XDS, DIALS and pyFAI write them.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readStoredMask } from '../../electron/core/correct/masks/mask-files.ts';
import { pickledMask } from '../../electron/core/exports/flex-pickle.ts';
import { placementOf } from '../../electron/core/instrument/placement/placement.ts';
import { azimuthAt, positionAt, twoThetaAt } from '../../electron/core/instrument/placement/positions.ts';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { anglesOf, badIn, gathered, maskWhere, oblong, shape } from '../support/exchange.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { read, readText } from '../support/geometry-files.ts';
import { real, realData, scratch } from '../support/paths.ts';
import { flipped, ringsG, tiffFile } from '../support/row-orders.ts';

const radians = Math.PI / 180;
const cornersOf = ([rows, columns]) =>
  [0, rows >> 1, rows - 1].flatMap((row) => [0, columns - 1].map((column) => [row, column]));

/** In pixels at the detector's distance. */
async function missFrom(file: string, size, twoTheta: (row: number, column: number) => number, choice?: string) {
  const { geometry, distortion } = await gathered(read(file, size, choice).geometry, undefined, size);
  const placement = placementOf(geometry, size, distortion);
  const misses = cornersOf(size).map(([row, column]) =>
    Math.abs(twoThetaAt(placement, row, column) - twoTheta(row, column)),
  );
  return (Math.max(...misses) * geometry.pose.distance) / geometry.detector.pixelSize[1];
}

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
    expect(notices.map(({ text }) => text).join()).toMatch(/keeps 5 to 900.*rings and arcs are left out/);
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

describe("ImageD11's parameters", () => {
  const text = (flips: number[], unit = 1) =>
    `distance ${60000 * unit}\ny-center 100.5\nz_center 40\ny_size ${150 * unit}\nz_size ${200 * unit}\ntilt_x 0\ntilt_y 0\ntilt_z 0\n` +
    ['o11', 'o12', 'o21', 'o22'].map((name, at) => `${name} ${flips[at]}\n`).join('');

  it('place the pixels in all eight flips, and in any unit', () => {
    const signs = [1, -1].flatMap((a) =>
      [1, -1].flatMap((b) => [
        [a, 0, 0, b],
        [0, a, b, 0],
      ]),
    );
    for (const [flips, unit] of signs.map((each, at) => [each, 1e-3 ** (at % 3)] as const)) {
      const [slow, fast] = [(7 - 40) * 2e-4, (9 - 100.5) * 1.5e-4];
      const expected = [flips[0] * slow + flips[1] * fast, -(flips[2] * slow + flips[3] * fast), 0.06];
      const placement = placementOf(readText('a.par', text(flips, unit), shape).geometry, shape);
      expect(positionAt(placement, 7, 9)).toEqual(expected.map((part) => expect.closeTo(part, 10)));
    }
  });

  it.skipIf(!realData)('of a real file give the 2θ that ImageD11 2.1.3 does', async () => {
    const expected = [27.196047897, 25.864014766, 20.512287032, 18.442991576, 27.299340911, 25.984825699];
    const size: [number, number] = [2048, 2048];
    const twoTheta = (row, column) =>
      expected[cornersOf(size).findIndex((each) => each.join() === `${row},${column}`)] * radians;
    expect(await missFrom(real('more/other-programs/geometry.par'), size, twoTheta)).toBeLessThan(1e-4);
  });
});

const xds = `JOB= XYCORR INIT  ! ORGX= 5
NAME_TEMPLATE_OF_DATA_FRAMES=../x_????.cbf
DETECTOR=PILATUS MINIMUM_VALID_PIXEL_VALUE=0 OVERLOAD= 1048500
NX= 211 NY= 150 QX= 0.15 QY=0.2
ORGX= 100.5 ORGY= 40.5 DETECTOR_DISTANCE= 60
DIRECTION_OF_DETECTOR_X-AXIS= 1 0 0
DIRECTION_OF_DETECTOR_Y-AXIS= 0.0 1.0 0.0
INCIDENT_BEAM_DIRECTION= 0 0 1.0202 X-RAY_WAVELENGTH= 0.98
UNTRUSTED_RECTANGLE= 10 13 20 22
UNTRUSTED_ELLIPSE= 95 106 35 46
UNTRUSTED_QUADRILATERAL= 150.5 100.5 160.5 100.5 160.5 102.5 150.5 102.5
`;

it('XDS.INP gives the usual hand, the overload and the untrusted shapes', async () => {
  const { geometry } = readText('XDS.INP', xds);
  expect(positionAt(placementOf(geometry, shape), 0, 0)).toEqual(
    [39.5 * 2e-4, -99.5 * 1.5e-4, 0.06].map((part) => expect.closeTo(part, 12)),
  );
  expect(geometry.detector).toMatchObject({ orientation: 2, parallax: false, markers: { saturation: 1048500 } });
  const isBad = (row, column) =>
    (row === 20 && [10, 11].includes(column)) ||
    Math.hypot(row - 39.5, column - 99.5) < 5.5 ||
    ([100, 101].includes(row) && column >= 150 && column < 160);
  expect(badIn(await gathered(geometry))).toEqual(badIn({ mask: maskWhere(isBad) }));
  expect(readText('XDS.INP', `${xds}SENSOR_THICKNESS= 0.45`).geometry.detector.parallax).toBe(true);
});

it.each([
  ['a.imctrl', 'distance:60\ncenter:[21,5, 9,25]\ntilt:0\nrotation:0', /line 2: center should be two numbers/],
  ['a.imctrl', 'distance:60\ncenter:__import__("os").getcwd()\ntilt:0\nrotation:0', /line 2: center should be/],
  ['a.imctrl', 'distance:60\ncenter:[1, 2]\ntilt:0', /has no rotation/],
  ['a.imctrl', 'distance:60\ncenter:[1, 2]\ntilt:95\nrotation:0', /beam never meets/],
  ['a.par', 'distance 9\ny_center 1\ny_size 5\nz_size five', /line 4: z_size should be a number/],
  ['XDS.INP', xds.replace('QY=0.2', 'QY=0,2'), /line 4: QY should be one number with a decimal point/],
  ['XDS.INP', xds.replace('NX= 211', ''), /has no NX/],
  ['XDS.INP', `${xds}SEGMENT= 1 300 1 150`, /line 12: this segment is no rectangle/],
  ['fit2d.txt', 'directDist = 100\npixelX = 0\npixelY = 5', /line 2: pixelX must be greater than zero/],
  ['azimint.json', '{"version": 6, "dist": 1}', /is version 6/],
  ['azimint.json', '{"version": 3,\n"dist": 0,1}', /line 2: is not JSON/],
])('a damaged %s is refused by its cause', (name, text, cause) => {
  expect(() => readText(name, text, [1679, 1475])).toThrow(cause);
});

describe("DIALS's masks", () => {
  const whole = { top: 0, left: 0, height: shape[0], width: shape[1] };
  const fileOf = (bytes: Buffer) => {
    const file = join(scratch(), 'pixels.mask');
    writeFileSync(file, bytes);
    return { file };
  };
  const pickle = pickledMask(new Uint8Array(shape[0] * shape[1]), shape[1], [whole]);

  it.each([
    [pickle.subarray(0, 900), /cut short/],
    [
      Buffer.from(pickle.toString('latin1').replace('\nbool\n', '\ndouble\n'), 'latin1'),
      /something other than an image of flags/,
    ],
    [pickledMask(new Uint8Array(6), 3, [{ ...whole, height: 2, width: 3 }]), /is a mask for 2 × 3 pixels/],
    [Buffer.from('untrusted {\n rectangle = 1 2 3\n}'), /line 2: .* is no panel, rectangle/],
    [Buffer.from('untrusted {\n rectangle = 1 2 3 4\n'), /a brace is never closed/],
    [Buffer.from('untrusted {\n panel = 5\n}'), /6 panels or more/],
  ])('are refused where they do not fit: %#', async (bytes, cause) => {
    await expect(readStoredMask(fileOf(bytes), { shape })).rejects.toThrow(cause);
  });

  it("of several panels lie on the catalogue's modules", async () => {
    const { bitmap } = await readStoredMask(fileOf(Buffer.from('untrusted {\n panel = 1\n pixel = 3,4\n}')), {
      shape: [407, 487],
    });
    expect(badIn({ mask: bitmap }).filter((at) => at < 195 * 487 || at >= 212 * 487)).toEqual([215 * 487 + 4]);
  });
});

describe("a PILATUS's tables of offsets", () => {
  const size: [number, number] = [195, 487];
  const table = (value: number) => imageFile('int32', size, () => value);

  it.each([3, 2, 4])('move the pixels back by hundredths, in orientation %s', async (orientation) => {
    const config = { pixel1: 1.72e-4, pixel2: 1.72e-4, orientation };
    const poni = (more, values = {}) =>
      textFile('g.poni', poniG({ Detector: 'Pilatus100k', config: { ...config, ...more }, ...values }));
    const same = placementOf(
      read(poni({}, { Poni1: 0.03 - 0.8 * 1.72e-4, Poni2: 0.06 + 2.5 * 1.72e-4 })).geometry,
      size,
    );
    const file = poni({ x_offset_file: table(250), y_offset_file: table(-80) });
    expect(await missFrom(file, size, (row, column) => twoThetaAt(same, row, column))).toBeLessThan(1e-4);
  });

  it('are asked for where they are missing', () => {
    const text = poniG({ Detector: 'Pilatus100k', config: { x_offset_file: 'x.cbf', y_offset_file: 'y.cbf' } });
    expect(() => readText('g.poni', text)).toThrow(/needs the table of pixel offsets y\.cbf/);
  });
});

describe("pyFAI's azimint.json", () => {
  const frames = imageFile('float32', shapeG, (at) => (at < 5 * 512 ? 9 : 1));
  const pose = { dist: 0.1, poni1: 0.03, poni2: 0.06, rot1: 0, rot2: 0, rot3: 0, wavelength: 5e-11 };
  const detector = { detector: 'Detector', detector_config: { pixel1: 2e-4, pixel2: 2e-4, orientation: 3 } };
  const mask = imageFile('uint8', shapeG, (at) => Number(at < 5 * 512));
  const args = (text: string, ...flags) => [
    ...['integrate', frames, '--geometry', textFile('azimint.json', text, dirname(mask))],
    ...['--device', 'cpu', '--out', join(scratch(), 'p.xy'), ...flags],
  ];
  const valuesIn = ({ out }) =>
    new Set(
      readFileSync(out, 'utf8')
        .match(/^[^#\n].*/gm)
        .map((line) => Number(line.trim().split(/\s+/)[1]).toFixed(4)),
    );
  const settings = { nbpt_rad: 30, unit: 'q_A^-1', mask_file: '/gone/image.h5' };
  const older = {
    ...settings,
    do_radial_range: true,
    radial_range_min: '1',
    radial_range_max: 4,
    do_solid_angle: false,
    do_2D: false,
    nbpt_azim: 360,
    do_dark: false,
    dark_current: 'gone.edf',
  };
  const newest = {
    version: 5,
    poni: { ...pose, ...detector },
    ...settings,
    radial_range: [1, 4],
    correct_solid_angle: false,
    azimuth_range: 'OPEN',
  };
  const text = JSON.stringify(newest, null, 2).replace('"OPEN"', '[-Infinity, Infinity]');

  it.each([
    JSON.stringify({ ...pose, detector: 'detector', pixel1: 2e-4, pixel2: 2e-4, splineFile: null, poni: '', ...older }),
    JSON.stringify({ version: 3, ...pose, ...detector, ...older }),
    text,
    `\ufeff\r\n${text.replace(/"\w+":/g, (key) => key.toUpperCase()).replaceAll('\n', '\r\n\r\n')}`,
  ])('brings its binning, its mask and its corrections: %#', (written) => {
    const result = fiducialJson(args(written));
    expect(result).toMatchObject({ unit: 'q_A^-1', bins: 30, range: [1, 4], azimuthBins: null });
    expect(valuesIn(result)).toEqual(new Set(['1.0000']));
  });

  it('gives way to flags', () => {
    expect(fiducialJson(args(text, '--bins', '7', '--unit', 'q_nm^-1'))).toMatchObject({
      bins: 7,
      range: [expect.closeTo(10), expect.closeTo(40)],
    });
  });

  it('stops for a mask that is not there, unless another is given', () => {
    const lacking = text.replace('image.h5', 'other.edf');
    expect(fiducial(args(lacking))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('needs the mask /gone/other.edf'),
    });
    expect(valuesIn(fiducialJson(args(lacking, '--mask', mask)))).toEqual(new Set(['1.0000']));
  });

  it('takes its mask into an export', async () => {
    const source = ['--geometry', args(text)[3], '--shape', shapeG.join()];
    const { files } = fiducialJson(['export', ...source, '--format', 'imaged11', '--out', scratch()]);
    expect(badIn(await gathered(null, { file: files.mask }, shapeG))).toHaveLength(5 * 512);
  });
});
