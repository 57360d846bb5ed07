// Files as ImageD11, XDS, DIALS and pyFAI write them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readStoredMask } from '../../electron/core/correct/masks/mask-files.ts';
import { pickledMask } from '../../electron/core/exports/flex-pickle.ts';
import { placementOf } from '../../electron/core/instrument/placement/placement.ts';
import { positionAt, twoThetaAt } from '../../electron/core/instrument/placement/positions.ts';
import { badIn, cornersOf, gathered, maskWhere, missFrom, radians, shape } from '../support/exchange.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { read, readText } from '../support/geometry-files.ts';
import { real, realData, scratch } from '../support/paths.ts';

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
