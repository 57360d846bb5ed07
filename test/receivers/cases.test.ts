// The faults that users of such programs have reported, each through the real command and the real receiver.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { native } from '../../electron/core/base/native/addon.ts';
import { parsePoni, readPoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { twoThetaOf } from '../../electron/core/instrument/placement/positions.ts';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { digestOf, distanceBetween, indexImage, receive, receivers, type Receiver } from './receivers.ts';

const [rows, columns] = shapeG;
const poniFile = (values = {}) => textFile('g.poni', poniG(values));
const maskOf = (shape, ...pixels) =>
  imageFile('uint8', shape, (i) => Number(pixels.some(([row, column]) => i === row * shape[1] + column)));

function exported(format: string, args: string[], more = {}) {
  return { shape: shapeG, ...fiducialJson(['export', '--format', format, '--out', scratch(), ...args]), ...more };
}
const ofG = (values = {}) => ['--poni', poniFile(values), '--shape', shapeG.join()];
function ofRecipe(geometry, frames = imageFile('uint16', shapeG, () => 1), more = {}) {
  return [
    '--recipe',
    textFile('recipe.json', JSON.stringify({ version: 2, series: { files: [frames] }, geometry, ...more })),
  ];
}
const seenBy = async (receiver: Receiver, args: string[], more = {}) =>
  (await receive(receiver, [exported(receivers[receiver].format, args, more)]))[0];

const geometryG = parsePoni(poniG(), 'g.poni').geometry;
const stacked = (shiftNormal) => [
  { top: 0, left: 0, height: 192, width: 512 },
  { top: 192, left: 0, height: 192, width: 512, shiftNormal },
];
const withPanels: Receiver[] = ['nxmx', 'dxtbx for NXmx', 'dxtbx for DIALS', 'dxtbx for XDS', 'cfelpyutils'];

describe('conventions', () => {
  it.each(['Dioptas', 'Dioptas 0.7'])(
    '1: a pixel keeps its 2θ in %s, which flips the rows',
    async (receiver: Receiver) => {
      const probes = [
        [0, 0],
        [2, 5],
        [383, 511],
      ];
      const [original] = await receive('pyFAI', [
        { files: { geometry: poniFile({ Rot2: 0.02 }) }, shape: shapeG, probes },
      ]);
      const forDioptas = exported('dioptas', ofG({ Rot2: 0.02 }), { probes, integrate: true });
      const images = [indexImage(shapeG), imageFile('float32', [1, ...shapeG], (i) => i)];
      for (const { poni1, rot2, positions } of await receive(
        receiver,
        images.map((indices) => ({ ...forDioptas, indices })),
      )) {
        expect([poni1, rot2]).toEqual([expect.closeTo(0.0468, 12), -0.02]);
        positions.forEach((position, at) => {
          expect(Math.abs(twoThetaOf(position) - twoThetaOf(original.positions[at])) * (180 / Math.PI)).toBeLessThan(
            1e-6,
          );
        });
      }
    },
  );

  it('2: an L stored in four flips is in one place, in pyFAI before and after its change of the azimuth', async () => {
    const marker = [
      [2, 5],
      [11, 5],
      [11, 9],
    ];
    const flips = (...flags) =>
      [3, 1, 2, 4].map((orientation) => {
        const stored = ([i, j]) => [orientation < 3 ? rows - 1 - i : i, orientation % 3 === 1 ? columns - 1 - j : j];
        const values = { config: { orientation }, Rot1: 0.1, Rot2: -0.2, Rot3: 0.3 };
        return exported('pyfai', [...ofG(values), ...flags], { probes: marker.map(stored) });
      });
    const [asStated, forAnyRelease] = [flips(), flips('--any-pyfai')];
    const both = [...asStated, ...forAnyRelease];
    const [newer, older] = [await receive('pyFAI', both), await receive('pyFAI 2026.5', both)];
    expect([newer[0].version, older[0].version]).toEqual(['2026.9.0', '2026.5.0']);
    const [truth] = newer;
    const isInPlace = ({ positions, chi }) =>
      positions.every((position, at) => distanceBetween(position, truth.positions[at]) < 1e-6) &&
      chi.every((angle, at) => Math.abs(angle - truth.chi[at]) < 1e-5);
    expect(newer.map(isInPlace)).toEqual(Array(8).fill(true));
    expect(older.slice(4).map(isInPlace)).toEqual(Array(4).fill(true));
    // Just where the older one differs, the user is warned.
    const isWarned = ({ warnings }) => warnings.some((warning) => warning.includes('before 2026.9'));
    expect(older.map(isInPlace)).toEqual(both.map((each) => !isWarned(each)));
    for (const { twoTheta } of older) expect(twoTheta).toEqual(truth.twoTheta.map((angle) => expect.closeTo(angle, 6)));
  });

  it('3: every version of a PONI gives one geometry, an assumed orientation is said, and version 99 is refused', async () => {
    const exports = [1, 2, 2.1, 3].map((version) => exported('pyfai', ofG({ version, Rot1: 0.02 })));
    const answers = await receive('pyFAI', exports);
    expect(answers).toEqual(Array(4).fill(answers[0]));
    // A guess is written without an orientation, and with comments.
    for (const receiver of ['pyFAI 2026.5', 'Dioptas', 'Dioptas 0.7', 'dxtbx for DIALS'] as const) {
      const guessed = await seenBy(receiver, ofG({ version: 1, Rot2: 0.02 }));
      expect(guessed.positions, receiver).toEqual((await seenBy(receiver, ofG({ Rot2: 0.02 }))).positions);
    }
    expect(exports.map(({ warnings }) => /assumed/.test(warnings.join()))).toEqual([true, true, false, false]);
    const { status, stderr } = fiducial(['export', '--format', 'xds', '--out', scratch(), ...ofG({ version: 99 })]);
    expect([status, stderr]).toEqual([2, expect.stringContaining('version 99')]);
  });

  it("4 and 5: CrystFEL's corner, and XDS's origin and beam", async () => {
    expect(await seenBy('cfelpyutils', ofG())).toMatchObject({ cnx: 300, fsx: -1, cny: 150, ssy: -1, res: 5000 });
    const [upright, tilted] = await receive(
      'dxtbx for XDS',
      [ofG(), ofG({ Rot1: 0.02 })].map((args) => exported('xds', args)),
    );
    for (const answer of [upright, tilted]) expect(answer).toMatchObject({ origin: [300.5, 150.5], beamLength: 1 });
    expect(upright.beamSpot).toEqual([expect.closeTo(300, 6), expect.closeTo(150, 6)]);
    expect(distanceBetween(upright.beamSpot, tilted.beamSpot)).toBeCloseTo(10.001, 3);
  });

  it("gives XDS the PILATUS's gap as public inputs have it", async () => {
    const poni = poniFile({ Detector: 'Pilatus300kw', Detector_config: '{"orientation": 2}' });
    const { rectangles } = await seenBy('dxtbx for XDS', ['--poni', poni, '--shape', '195,1475'], {
      shape: [195, 1475],
    });
    expect(rectangles).toEqual([
      [487, 495, 0, 196],
      [981, 989, 0, 196],
    ]);
  });

  it('6: the marker at [200, 7] is at [8, 7] of the second module', async () => {
    const args = [...ofRecipe({ ...geometryG, modules: stacked(0) }), '--mask', maskOf(shapeG, [200, 7])];
    expect(await seenBy('nxmx', args, { probes: [[200, 7]] })).toMatchObject({
      boxes: [
        [0, 0, 192, 512],
        [192, 0, 192, 512],
      ],
      places: [[1, 8, 7]],
      bits: [256],
      beam: [expect.closeTo(150, 9), expect.closeTo(300, 9)],
    });
    expect((await seenBy('dxtbx for NXmx', args)).mask).toMatchObject({ first: [[200, 7]], kept: rows * columns - 1 });
  });

  it('7: a moved panel and an edited wavelength reach every receiver, and our own reader', async () => {
    const imported = parsePoni(poniG({ Wavelength: 5.1e-11 }), 'g.poni').geometry;
    const args = ofRecipe({ ...imported, wavelength: 5e-11, modules: stacked(3e-4) });
    for (const receiver of ['pyFAI', ...withPanels] as const) {
      const { positions, wavelength } = await seenBy(receiver, args, {
        probes: [
          [0, 0],
          [383, 511],
        ],
      });
      expect(
        positions.map(([, , z]) => z * 1000),
        receiver,
      ).toEqual([expect.closeTo(100, 4), expect.closeTo(100.3, 4)]);
      expect(wavelength / 5e-11, receiver).toBeCloseTo(1, 9);
    }
    expect(readPoni(exported('pyfai', args).files.geometry).geometry).toMatchObject({
      wavelength: 5e-11,
      modules: stacked(3e-4),
    });
  });
});

describe('masks', () => {
  it('8: every receiver, and a re-import, keeps the same 10 pixels of 100', async () => {
    const shape = [10, 10];
    const isKept = (i: number) => i % 7 === 1 && i < 70;
    const bad = Uint8Array.from({ length: 100 }, (_, i) => Number(!isKept(i)));
    const image = imageFile('float32', shape, (i) => (isKept(i) ? 5 : 1000));
    const args = ['--poni', poniFile(), '--shape', '10,10', '--mask', imageFile('uint8', shape, [...bad])];
    for (const receiver of ['Dioptas', 'FIT2D by pyFAI and fabio', ...withPanels] as const) {
      expect((await seenBy(receiver, args, { shape })).mask, receiver).toMatchObject({
        ...digestOf(bad, shape),
        kept: 10,
      });
    }
    const forPyfai = ['tiff', 'edf', 'npy'].map((kind) =>
      exported('pyfai', [...args, '--image-format', kind], { shape }),
    );
    for (const { mask, mean } of await receive(
      'pyFAI',
      forPyfai.map((each) => ({ ...each, image: `${image}::/entry/data/data` })),
    )) {
      expect([mask.sha256, mean]).toEqual([digestOf(bad, shape).sha256, expect.closeTo(5, 5)]);
    }
    const masks = [...forPyfai, ...['dioptas', 'fit2d', 'crystfel'].map((format) => exported(format, args))].map(
      ({ files }) => files.mask,
    );
    for (const mask of [...masks, exported('nxmx', args).files.geometry]) {
      const { frames } = fiducialJson([
        'correct',
        image,
        '--mask',
        mask,
        '--device',
        'cpu',
        '--out',
        join(scratch(), 'x.h5'),
      ]);
      expect(frames[0], mask).toMatchObject({ valid: 10, sum: 50 });
    }
  });

  it('9: a row-flipped export has [2, 5] at [381, 5], and a transposed mask is refused', async () => {
    const args = [...ofG(), '--mask', maskOf(shapeG, [2, 5])];
    const fit2d = await seenBy('FIT2D by pyFAI and fabio', [...args, '--flip-rows'], { settings: { flipRows: true } });
    for (const { mask, ownMask } of [await seenBy('Dioptas', args), fit2d]) {
      expect([mask.first, ownMask.first, ownMask.kept]).toEqual([[[2, 5]], [[381, 5]], rows * columns - 1]);
    }
    const transposed = [...ofG(), '--mask', maskOf([512, 384])];
    const { status, stderr } = fiducial(['export', '--format', 'dioptas', '--out', scratch(), ...transposed]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/512 × 384.*384 × 512/)]);
  });
});

describe('maps and provenance', () => {
  const probes = [
    [0, 1],
    [2, 5],
    [383, 511],
  ];
  const [dark, flat] = [(i) => i / 4, (i) => 1 + (i % 7) / 8];
  const atProbes = (value) => probes.map(([row, column]) => value(row * columns + column));
  const maps = ['--dark', imageFile('float32', shapeG, dark), '--flat', imageFile('float32', shapeG, flat)];

  it('gives pyFAI the dark and the flat as TIFF, EDF and npy', async () => {
    const exports = ['tiff', 'edf', 'npy'].map((kind) =>
      exported('pyfai', [...ofG(), ...maps, '--image-format', kind], { probes }),
    );
    expect(await receive('pyFAI', exports)).toMatchObject(
      Array(3).fill({ dark: atProbes(dark), flat: atProbes(flat) }),
    );
  });

  it("keeps a mask's reasons in NXmx, and drops the tags that dxtbx would reject", async () => {
    const bits = { [2 * columns + 5]: 2 ** 31 + 8, [rows * columns - 1]: 18 };
    const [file, data] = [join(scratch(), 'maps.h5'), new Uint32Array(rows * columns).map((_, i) => bits[i] ?? 0)];
    const datasets = [{ path: '/entry/data/pixel_mask', dtype: 'uint32', shape: shapeG, data }];
    native.writeHdf5({ file, datasets, attributes: [] });
    expect((await seenBy('nxmx', [...ofG(), '--mask', file], { probes })).bits).toEqual([0, 8, 18]);
  });

  it('exports a saved run with its flat, polarization and provenance after its inputs are gone', async () => {
    const name = 'Ceria "β" ! ; # \'); DROP TABLE runs';
    const folder = scratch();
    const frames = imageFile('uint16', shapeG, () => 1, join(folder, 'frames.h5'));
    const ownFlat = imageFile('float32', shapeG, flat, join(folder, 'flat.h5'));
    fiducialJson([
      ...['correct', frames, '--poni', poniFile(), '--flat', ownFlat, '--saturation', '900', '--device', 'cpu'],
      ...['--polarization', '0.9', '--polarization-offset', '0.1', '--out', join(folder, 'x.h5'), '--save', name],
    ]);
    rmSync(folder, { recursive: true });

    const nexus = await seenBy('nxmx', [name], { probes });
    const near = (values: number[]) => values.map((value) => expect.closeTo(value, 6));
    expect(nexus).toMatchObject({ definition: 'NXmx', flat: near(atProbes(flat)), notes: { run: { name } } });
    expect(nexus.stokes).toEqual([near([1, 0.9 * Math.cos(0.2), -0.9 * Math.sin(0.2), 0])]);
    expect(nexus.notes.inputs).toContainEqual(
      expect.objectContaining({ file: frames, sha256: expect.stringMatching(/^[0-9a-f]{64}$/) }),
    );
    const forDials = exported('dials', [name]);
    expect(forDials.lost).toEqual([{ what: 'the flat', maxErrorPixels: 0 }]);
    // pyFAI's plane of polarization lies at an azimuth of minus the offset, which the usual hand mirrors.
    expect((await receive('dxtbx for DIALS', [forDials]))[0]).toMatchObject({
      polarization: [0.95, -Math.sin(0.1), Math.cos(0.1), 0].map((value) => expect.closeTo(value, 9)),
      trusted: [0, 900],
    });
    expect(readFileSync(exported('xds', [name]).files.geometry, 'utf8')).toMatch(/^OVERLOAD= 900$/m);
  });
});

it('gives jungfrau_utils the pedestals, their noise and the mask in its layout, and reads them back', async () => {
  const shape = [512, 1024];
  const probes = [
    [0, 0],
    [300, 700],
    [511, 1023],
  ];
  const pedestal = (stage, row, column) => 1000 + 6000 * stage + row + (column % 100);
  // Raw words with the gain in the top two bits. Pixel [7, 9] stays in G0 whatever is forced.
  const darks = [0, 0x4000, 0xc000].flatMap((gain, stage) => [
    `--g${stage}`,
    imageFile('uint16', [4, ...shape], (i) => {
      const [frame, row, column] = [i >> 19, (i >> 10) % 512, i % 1024];
      return (row === 7 && column === 9 ? 0 : gain) + pedestal(stage, row, column) + (frame % 2 ? 3 : -3);
    }),
  ]);
  const own = join(scratch(), 'pedestals.h5');
  fiducialJson(['pedestals', ...darks, '--device', 'cpu', '--out', own]);
  const args = (pedestals) => ['--shape', shape.join(), '--mask', maskOf(shape, [400, 3]), '--pedestals', pedestals];
  const first = exported('jungfrau', args(own), { shape, probes });
  const [usual] = await receive('h5py', [first]);

  const stages = probes.map((probe) => [0, 1, 2].map((stage) => pedestal(stage, ...probe)));
  expect(usual).toMatchObject({
    shape: [4, ...shape],
    maskType: 'int64',
    gains: stages.map((values) => [...values, null]),
  });
  expect(usual.gainsRMS[1]).toEqual([...Array(3).fill(expect.closeTo(Math.sqrt(12), 3)), null]);
  expect(usual.mask).toMatchObject({ first: [[7, 9]], kept: 512 * 1024 - 2 });
  const highGain = exported('jungfrau', [...args(own), '--high-gain'], { shape, probes });
  const reread = exported('jungfrau', args(first.files.pedestals), { shape, probes });
  expect(await receive('h5py', [highGain, reread])).toMatchObject([
    { shape: [3, ...shape], gains: stages },
    { gains: usual.gains, mask: usual.mask },
  ]);
});
