// Free panels, arms and comments, through the real command and the real receivers, against oracle/panels.py.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { native } from '../../electron/core/base/native/addon.ts';
import { twoThetaOf } from '../../electron/core/instrument/placement/positions.ts';
import { formatsWith } from '../../electron/model/exports.ts';
import { cross, dot, scaled, stepped } from '../../electron/model/geometry/vector.ts';
import { withoutParallax } from '../../electron/model/geometry/geometry.ts';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { imageFile, shapeG, textFile } from '../support/fixtures.ts';
import { missOf, read } from '../support/geometry-files.ts';
import { everything, modelOf, relative, rightAngle, shaped, thickSensor, worstError } from '../support/panels.ts';
import { real, realData, scratch } from '../support/paths.ts';
import { counted, geometryG, powderMeans } from '../support/powder.ts';
import { digestOf, distanceBetween, receive, receivers, type Receiver } from './receivers.ts';

const exportArgs = (receiver: Receiver, ...args) => [
  ...['export', '--format', receivers[receiver].format, '--out', join(scratch(), 'export')],
  ...args,
];

/** Every pixel that lies in a panel is a probe. */
function sceneOf(geometry, stored = geometry) {
  const { map, frames } = modelOf(geometry);
  const [position, { shape }] = [map('position'), geometry.detector];
  const gaps = Uint8Array.from(map('twoTheta'), (angle) => Number(Number.isNaN(angle)));
  const pixels = [...gaps.keys()].filter((at) => !gaps[at]);
  return {
    ...{ shape, gaps, pixels, map },
    recipe: textFile('recipe.json', JSON.stringify({ version: 2, series: { files: [frames] }, geometry: stored })),
    probes: pixels.map((at) => [Math.floor(at / shape[1]), at % shape[1]]),
    positions: pixels.map((at) => [...position.subarray(3 * at, 3 * at + 3)]),
  };
}

/** `error` is the largest of any pixel, in pixels of 100 µm, which are the smallest here. */
async function seenBy(receiver: Receiver, { recipe, shape, probes, positions, gaps }, ...flags) {
  const hasHand = formatsWith.mirror.includes(receivers[receiver].format);
  const asStated = hasHand && !flags.includes('--mirror') ? ['--no-mirror'] : [];
  const exported = fiducialJson(exportArgs(receiver, '--recipe', recipe, ...asStated, ...flags));
  const [answer] = await receive(receiver, [{ ...exported, shape, probes }]);
  expect(answer.mask).toMatchObject(digestOf(gaps, shape));
  const up = flags.includes('--mirror') ? -1 : 1;
  const errorBy = (distance) =>
    positions.reduce((most, [y, x, z], at) => Math.max(most, distance([up * y, x, z], answer.positions[at])), 0) / 1e-4;
  const declared = exported.lost.reduce((sum, { maxErrorPixels }) => sum + maxErrorPixels, 0);
  return { ...exported, answer, declared, errorBy, error: errorBy(distanceBetween) };
}

const corner = sceneOf(rightAngle);
const nested = [1, 2, 3, 4].map((orientation) => sceneOf(everything(orientation)));
const uneven = sceneOf(shaped(2));
const withPanels = ['dxtbx for DIALS', 'dxtbx for NXmx', 'nxmx', 'cfelpyutils'] as const;

describe.each([...withPanels, 'pyFAI', 'pyFAI 2026.5'] as const)('%s', (receiver) => {
  it('has every pixel of two panels at right angles, and of nested ones on an arm, in its place', async () => {
    let worst = 0;
    for (const scene of [corner, ...nested]) {
      const { error, declared } = await seenBy(receiver, scene);
      expect(declared).toBe(0);
      worst = Math.max(worst, error);
    }
    console.log(`${receiver}: largest error on free panels ${worst.toPrecision(2)} px`);
    // pyFAI keeps corners in single precision.
    expect(worst).toBeLessThan(receiver.startsWith('pyFAI') ? 1e-3 : 1e-6);
  });
});

it.for([...withPanels, 'pyFAI'] as const)(
  '%s has uneven, bent and tabulated pixels within the loss that is declared',
  async (receiver) => {
    const { error, declared } = await seenBy(receiver, uneven);
    // The loss counts the pixels of its own panel, which are up to 150 µm.
    expect(error).toBeLessThan(1.5 * declared + 1e-3);
    expect(error).toBeGreaterThanOrEqual(declared * 0.999);
  },
);

it.skipIf(!realData).for(['Eiger16M-binning2-nativefiles', 'cspad-single', 'jf-swissfel-16M'])(
  'reads %s.geom as cfelpyutils does',
  async (name) => {
    const text = readFileSync(real(`more/other-programs/${name}.geom`), 'utf8');
    // cfelpyutils reads no units, no paths, no indices with a point and none of the newer groups.
    const plain = text
      .replace(/^clen = \/\S+/m, 'clen = -0.45')
      .replace(/^clen = 95.3 mm/m, 'clen = 0.0953')
      .replace(/^photon_energy.*/m, 'photon_energy = 9000')
      .replace(/^(group_|mask|bad_).*/gm, '')
      .replace(/((?:min|max)_[fs]s = \d+)\.0/g, '$1');
    const frames = join(scratch(), 'frames.h5');
    const scalar = (path, value) => ({ path, dtype: 'float64', shape: [], data: Float64Array.of(value) });
    const image = { path: '/data/rawdata', dtype: 'uint16', shape: [1480, 1552], data: new Uint16Array(1480 * 1552) };
    native.writeHdf5({
      file: frames,
      datasets: [image, scalar('/LCLS/detectorPosition', -450), scalar('/LCLS/photon_energy_eV', 9000)],
      attributes: [],
    });
    const { geometry } = read(textFile('real.geom', text), name.startsWith('cspad') ? [{ file: frames }] : undefined);
    const { shape, pixelSize, panels } = geometry.detector;
    const boxes = panels.length > 0 ? panels : [{ top: 0, left: 0, height: shape[0], width: shape[1] }];
    const probes = boxes.flatMap(({ top, left, height, width }) =>
      [top, top + height - 1].flatMap((row) => [
        [row, left],
        [row, left + width - 1],
      ]),
    );
    const [{ positions }] = await receive('cfelpyutils', [
      { files: { geometry: textFile('plain.geom', plain) }, shape, probes },
    ]);
    const miss = missOf(geometry, { shape, pixel: pixelSize[0], probes, positions });
    console.log(`${name}: ${boxes.length} panels, at most ${miss.toPrecision(2)} px off`);
    expect(miss).toBeLessThan(1e-6);
  },
);

it.for(['dxtbx for DIALS', 'dxtbx for NXmx'] as const)('reads the experiment list that %s saves', async (receiver) => {
  const [scene, saved] = [nested[1], join(scratch(), 'saved.expt')];
  const exported = fiducialJson(exportArgs(receiver, '--recipe', scene.recipe, '--no-mirror'));
  const [probes, positions] = [scene.probes, scene.positions].map((all) => all.filter((_, at) => at % 97 === 0));
  await receive(receiver, [{ ...exported, shape: scene.shape, saved }]);
  const { geometry } = read(saved, scene.shape);
  expect(missOf(withoutParallax(geometry), { shape: scene.shape, pixel: 1e-4, probes, positions })).toBeLessThan(1e-6);
});

it('mirrors all panels together, and says what is left of motions', async () => {
  const { error, lost } = await seenBy('dxtbx for DIALS', nested[2], '--mirror');
  expect(error).toBeLessThan(1e-6);
  expect(lost.map(({ what }) => what)).toEqual(
    [/stage.*z at 7/, /arm.*tth at 15/].map((pattern) => expect.stringMatching(pattern)),
  );
});

it('declares by how much one panel in the place of two is off', async () => {
  const { answer, declared } = await seenBy('dxtbx for DIALS', corner, '--panels', 'one');
  const { shape, positions } = corner;
  const [origin, below, beside] = [0, shape[1], 1].map((at) => answer.positions[corner.pixels.indexOf(at)]);
  const normal = cross(stepped(below, origin, -1, origin, 0), stepped(beside, origin, -1, origin, 0));
  const onPlane = (ray) => scaled(ray, dot(origin, normal) / dot(ray, normal));
  const misses = positions.map((ray, at) => distanceBetween(onPlane(ray), answer.positions[at]) / 2e-4);
  expect(declared / misses.reduce((a, b) => Math.max(a, b))).toBeCloseTo(1, 2);
  expect(declared).toBeGreaterThan(100);
});

it("gives XDS segments by its manual's formula, which dxtbx follows to a pixel and a half", async () => {
  for (const scene of [corner, sceneOf(everything(2, { ownSize: false }))]) {
    expect((await seenBy("XDS's formula", scene)).error).toBeLessThan(1e-6);
    const { error, warnings } = await seenBy('dxtbx for XDS', scene);
    console.log(`dxtbx for XDS: largest error on free panels ${(error / 2).toPrecision(2)} px`);
    expect(error / 2).toBeLessThan(1.5);
    expect(warnings.join()).toMatch(/up to 1\.5 pixels off/);
  }
});

it("gives pyFAI each panel's parallax in the corners, and a solid angle in the place of its own", async () => {
  expect((await seenBy('pyFAI', sceneOf(everything(2, thickSensor)))).error).toBeLessThan(0.01);

  const { answer, warnings, files } = await seenBy('pyFAI', corner);
  const truth = corner.map('solidAngle');
  const expected = corner.pixels.map((at) => truth[at] / (2e-4 / 0.04) ** 2);
  expect(worstError(answer.solidAngle, expected, relative)).toBeLessThan(3e-5);
  const factors = expected.map((value, at) => value / Math.abs(answer.ownSolidAngle[at]));
  expect(factors[0] / factors.at(-1)).toBeCloseTo(16 / 9, 2);
  expect(warnings.join()).toMatch(/off by a factor of up to 1\.778/);
  expect(Math.min(answer.ownSolidAngle[0], answer.ownSolidAngle.at(-1))).toBeLessThan(0);
  expect(answer.builtInMask).toMatchObject(digestOf(corner.gaps, corner.shape));
  expect(
    missOf(read(files.geometry).geometry, {
      ...corner,
      pixel: 2e-4,
      probes: corner.probes.slice(-999),
      positions: corner.positions.slice(-999),
    }),
  ).toBeLessThan(1e-3);
});

it('gives every receiver a flat detector where its arm stands', async () => {
  const whole = { top: 0, left: 0, height: 125, width: 143 };
  const scene = sceneOf(everything(2, { groups: [], panels: [whole] }), everything(2, { groups: [], panels: [] }));
  for (const receiver of [...withPanels, 'dxtbx for XDS', 'pyFAI', 'Dioptas'] as const) {
    expect((await seenBy(receiver, scene)).error, receiver).toBeLessThan(1e-3);
  }
  const { errorBy } = await seenBy('FIT2D by pyFAI and fabio', scene);
  expect(errorBy((a, b) => 0.05 * Math.abs(twoThetaOf(a) - twoThetaOf(b)))).toBeLessThan(1e-3);
});

describe('a fit that is out of date', () => {
  const counts = counted(powderMeans(geometryG, shapeG), 1);
  // A receiver could take this name, which the comments repeat, for keywords or for the end of a comment.
  const frames = imageFile('uint16', shapeG, (at) => counts[at], join(scratch(), 'β Distance: 9; ORGX= 1 "{.h5'));
  fiducialJson([
    ...['calibrate', frames, '--calibrant', 'LaB6', '--wavelength', '0.5', '--pixel-size', '200', '--device', 'cpu'],
    ...['--out', join(scratch(), 'g.poni'), '--save', 'fitted'],
  ]);
  const work = JSON.parse(readFileSync(fiducialJson(exportArgs('pyFAI', 'fitted')).files.recipe, 'utf8'));
  const mask = ['--mask', imageFile('uint8', shapeG, (at) => Number(at === 7))];
  const other = { files: [imageFile('uint16', shapeG, () => 1)] };
  const recipeOf = (changes) => textFile('recipe.json', JSON.stringify({ ...work, ...changes }));
  const calibration = { ...work.calibration, calibrant: { kind: 'known', name: 'CeO2' } };
  const [stale, bare] = [recipeOf({ calibration, series: other }), recipeOf({ results: undefined })];

  it('is a conflict, and nothing is written', () => {
    const args = exportArgs('pyFAI', '--recipe', stale);
    const { status, stderr } = fiducial(args);
    expect([status, stderr, existsSync(args[4])]).toEqual([2, expect.stringContaining('--allow out-of-date'), false]);
  });

  it.for(Object.keys(receivers).filter((name) => !['', 'jungfrau'].includes(receivers[name].format)))(
    'says so in files that %s reads as it does those without comments',
    async (receiver: Receiver) => {
      const exports = [
        ['--recipe', stale, '--allow', 'out-of-date'],
        ['--recipe', bare],
      ].map((args) => ({
        ...fiducialJson(exportArgs(receiver, ...args, ...mask)),
        shape: shapeG,
        pixelSize: [2e-4, 2e-4],
      }));
      const [marked, plain] = await receive(receiver, exports);
      const role = receivers[receiver].format === 'dials' ? 'mask' : 'geometry';
      const texts = exports.map(({ files }) => readFileSync(files[role], 'latin1'));
      expect(texts.map((text) => text.includes('out-of-date'))).toEqual([true, false]);
      expect(texts[0]).toMatch(/ORGX=[ _]1/);
      for (const key of ['positions', 'wavelength', 'mask']) expect(marked[key], key).toEqual(plain[key]);
    },
  );
});
