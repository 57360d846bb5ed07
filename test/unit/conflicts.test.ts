// Inputs that contradict each other stop a job, and those with one sensible reading get it.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { workFromJson } from '../../electron/core/base/files/recipe-file.ts';
import { fiducialJson } from '../support/cli.ts';
import { poniG, shapeG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { geometryG, powderMeans } from '../support/powder.ts';
import { codesOf, conflictOver, job, seriesFile, stored, valuesAt } from '../support/simulated.ts';

const shape = [12, 16];
const poni = textFile('g.poni', poniG({ Poni1: 0.001, Poni2: 0.001, Distance: 0.01 }));
const folder = scratch();
let files = 0;
/** Named in the order in which they are made, which is so their order in a series. */
const even = (level, header = {}, dtype = 'uint16') =>
  seriesFile(dtype, shape, () => level, { ...header, file: join(folder, `even_${files++}.h5`) });
const corrected = async (...args) => [...(await stored(job('c.h5', 'correct', ...args).out, 'data'))];

it('divides a pattern by the solid angle unless told not to, and says which', async () => {
  const solidAngle = (pixel) =>
    (1 + 0.02 ** 2 * ((Math.floor(pixel / 16) - 4.5) ** 2 + ((pixel % 16) - 4.5) ** 2)) ** -1.5;
  const settings = [
    'integrate',
    seriesFile('float32', shape, (pixel) => 100 * solidAngle(pixel)),
    '--poni',
    poni,
    '--bins',
    '5',
  ];
  const [usual, without] = [job('p.h5', ...settings), job('p.h5', ...settings, '--no-solid-angle')];
  for (const value of await stored(usual.out, 'intensity')) expect(value).toBeCloseTo(100, 3);
  expect((await stored(without.out, 'intensity'))[4]).toBeLessThan(95);
  expect([usual, without].map(({ out }) => valuesAt(out, '/entry/process/corrections'))).toEqual([
    ['solidAngle'],
    ['none'],
  ]);
  expect(readFileSync(job('p.xy', ...settings).out, 'utf8')).toContain('# Corrections: solidAngle\n');
  expect(await corrected(even(100), '--poni', poni)).toEqual(Array(192).fill(100));
});

describe("a DECTRIS detector's flatfield", () => {
  const factorAt = (pixel) => (pixel % 2 ? 1.25 : 0.8);
  const dataset = '/entry/instrument/detector/detectorSpecific/flatfield';
  const more = [
    { path: dataset, dtype: 'float32', shape, data: new Float32Array(192).map((_, pixel) => factorAt(pixel)) },
  ];
  const master = (flatApplied) =>
    seriesFile('uint32', [1, ...shape], (pixel) => 1000 / factorAt(pixel), {
      name: 'Dectris EIGER2',
      flatApplied,
      more,
    });

  it('multiplies, unless it is said to divide', async () => {
    const flags = (file) => [file, '--flat', `${file}::${dataset}`];
    for (const value of await corrected(...flags(master(0)))) expect(value).toBeCloseTo(1000, 3);
    expect((await corrected(...flags(master(0)), '--flat-is', 'divisor')).slice(0, 2)).toEqual([1562.5, 640]);
    expect(() => job('c.h5', 'correct', ...flags(master(1)))).toThrow(conflictOver('flat-applied'));
  });

  it('does not keep a flood that was taken through it from being used', async () => {
    expect((await corrected(master(1), '--flat', even(2, {}, 'float32')))[0]).toBe(625);
    expect((await corrected(even(10), '--flat', even(2, {}, 'float32'), '--flat-is', 'factor'))[0]).toBe(20);
  });
});

describe('a flat of raw counts', () => {
  const [frames, dark, flood] = [even(5100), even(100), even(10100)];

  it('is a conflict beside a dark, and loses its own on request', async () => {
    const out = join(scratch(), 'c.h5');
    expect(() => fiducialJson(['correct', frames, '--dark', dark, '--flat', flood, '--out', out])).toThrow(
      /--flat-dark.*--allow raw-flat/s,
    );
    expect(existsSync(out)).toBe(false);
    expect((await corrected(frames, '--dark', dark, '--flat', flood, '--flat-dark', dark))[0]).toBeCloseTo(0.5, 7);
    const darkened = job('c.h5', 'correct', frames, '--dark', dark).out;
    expect(() => job('c.h5', 'correct', darkened, '--flat', flood)).toThrow(conflictOver('raw-flat'));
  });

  it('is none without a dark, for raw counts, or once Fiducial has taken its dark off', async () => {
    expect((await corrected(frames, '--flat', flood))[0]).toBeCloseTo(5100 / 10100, 6);
    expect((await corrected(frames, '--dark', dark, '--flat', flood, '--int32'))[0]).toBe(5100);
    const lit = job('c.h5', 'correct', flood, '--dark', dark).out;
    expect((await corrected(frames, '--dark', dark, '--flat', lit))[0]).toBeCloseTo(0.5, 7);
  });
});

describe('a dark of another exposure', () => {
  const [frames, dark] = [even(250, { exposure: 10 }), even(20, { exposure: 1 })];

  it('stops every job that would take it off', () => {
    for (const args of [['correct'], ['reduce'], ['integrate', '--poni', poni], ['warp', '--shift', '1,1']]) {
      expect(() => job('x.h5', ...args, frames, '--dark', dark)).toThrow(/1 s.*10 s.*--allow exposure-differs/s);
    }
    const twice = (level, exposure) =>
      seriesFile('uint16', [2, ...shape], (pixel, frame) => level + (pixel % 3) + frame, { exposure });
    expect(() => job('m.h5', 'maps', '--darks', twice(20, 1), '--flats', twice(900, 10))).toThrow(
      conflictOver('exposure-differs'),
    );
    expect(() => job('c.h5', 'correct', frames, '--flat', even(900, { exposure: 5 }), '--flat-dark', dark)).toThrow(
      conflictOver('exposure-differs'),
    );
  });

  it('is judged by the frames that are taken', async () => {
    const both = [even(70, { exposure: 1.005 }), even(250, { exposure: 10 }), '--dark', dark];
    expect(() => job('c.h5', 'correct', ...both)).toThrow(conflictOver('exposure-differs'));
    expect((await corrected(...both, '--frames', '0:1'))[0]).toBe(50);
  });

  it('is recorded when it is allowed, in the output and in a run that can be repeated', () => {
    const options = { env: { FIDUCIAL_HOME: scratch() } };
    const out = join(scratch(), 'c.h5');
    const { run } = fiducialJson(
      [
        'correct',
        frames,
        '--dark',
        dark,
        '--allow',
        'exposure-differs',
        '--device',
        'cpu',
        '--save',
        'a',
        '--out',
        out,
      ],
      options,
    );
    expect(JSON.parse(valuesAt(out, '/entry/process/notices')[0])).toMatchObject([
      { code: 'exposure-differs', severity: 'conflict' },
    ]);
    expect(codesOf(fiducialJson(['runs', 'show', String(run.id)], options))).toContain('doubtful');
    expect(fiducialJson(['runs', 'rerun', String(run.id), '--device', 'cpu'], options).same).toBe(true);
  });
});

describe('the files of one series', () => {
  const [near, far] = [even(5, { distance: 0.087 }), even(5, { distance: 0.099 })];

  it('must share a position and a wavelength to share a geometry', () => {
    expect(() => job('p.h5', 'integrate', near, far, '--poni', poni)).toThrow(/87 mm.*99 mm.*--allow detector-moved/s);
    const scan = [5e-11, 5.1e-11].map((wavelength) => even(5, { wavelength }));
    expect(() => job('p.h5', 'integrate', ...scan, '--poni', poni)).toThrow(conflictOver('detector-moved'));
    expect(job('p.h5', 'integrate', near, far, '--poni', poni, '--frames', '1:2').frames).toBe(1);
    expect(job('p.h5', 'integrate', near, even(5, { distance: 0.08701 }), '--poni', poni).frames).toBe(2);
  });

  it('may be corrected together, which does not hide their positions from the next job', () => {
    const together = job('c.h5', 'correct', near, far);
    expect(codesOf(together, 'warning')).toEqual(['detector-moved']);
    expect(() => job('p.h5', 'integrate', together.out, '--poni', poni)).toThrow(conflictOver('detector-moved'));
  });

  it('are not averaged if their folder holds several kinds of name', () => {
    const mixed = scratch();
    for (const name of ['dark_1.h5', 'sample_1.h5', 'sample_2.h5'])
      seriesFile('uint16', shape, () => 1, { file: join(mixed, name) });
    expect(() => job('s.h5', 'reduce', mixed)).toThrow(conflictOver('mixed-names'));
    expect(() => job('m.h5', 'maps', '--darks', mixed)).toThrow(conflictOver('mixed-names'));
    expect(codesOf(job('c.h5', 'correct', mixed), 'warning')).toEqual(['mixed-names']);
  });

  it('may differ in exposure, which the output then holds', () => {
    for (const args of [['correct'], ['integrate', '--poni', poni]]) {
      const result = job('x.h5', ...args, even(5, { exposure: 5 }), even(10, { exposure: 10 }));
      expect(codesOf(result, 'warning')).toEqual(['exposure-varies']);
      expect(valuesAt(result.out, '/entry/data/exposure')).toEqual([5, 10]);
    }
  });
});

describe('a calibration', () => {
  const means = powderMeans(geometryG, shapeG);
  const powder = (header) => seriesFile('float32', shapeG, (pixel) => means[pixel], header);
  const { wavelength, distance } = geometryG;
  const boride = ['--calibrant', 'LaB6', '--pixel-size', '200'];
  const frames = powder({ wavelength, distance: 0.102 });

  it("stops where its start's wavelength is not the header's, unless one is given", () => {
    const start = [frames, ...boride, '--poni', textFile('g.poni', poniG({ Wavelength: 0.98 * wavelength }))];
    expect(() => job('f.poni', 'calibrate', ...start)).toThrow(
      /0.49 Å.*0.5 Å.*--wavelength.*--allow wavelength-differs/s,
    );
    expect(job('f.poni', 'calibrate', ...start, '--wavelength', '0.5').geometry.distance).toBeCloseTo(distance, 4);
    const allowed = job('f.poni', 'calibrate', ...start, '--allow', 'wavelength-differs', '--accept-doubts');
    expect(codesOf(job('p.h5', 'integrate', frames, '--poni', allowed.out))).toContain('doubtful');
  });

  it('is not kept for frames whose header says that the detector has moved since', () => {
    const { out } = job('f.poni', 'calibrate', frames, ...boride);
    const integrate = (header) => job('p.h5', 'integrate', powder(header), '--poni', out);
    expect(() => integrate({ distance: 0.25 })).toThrow(/102 mm.*250 mm.*--allow setup-changed/s);
    expect(() => integrate({ wavelength: 6e-11 })).toThrow(conflictOver('setup-changed'));
    // The same reading, the calibrated distance typed into the header, and none at all.
    for (const header of [{ distance: 0.102 }, { distance }, {}]) expect(integrate(header).warnings).toEqual([]);
    const recipe = textFile('r.json', JSON.stringify({ version: 2, series: { files: [powder({ distance: 0.25 })] } }));
    expect(() => job('export', 'export', '--recipe', recipe, '--poni', out, '--format', 'xds')).toThrow(
      conflictOver('setup-changed'),
    );
    expect(job('f.poni', 'calibrate', powder({ distance: 0.104 }), ...boride, '--poni', out).warnings).toEqual([]);
  });

  it('from another program is used beside a header that differs, with both values', () => {
    const { warnings } = job('p.h5', 'integrate', even(5, { distance: 0.04 }), '--poni', poni);
    expect(warnings).toEqual([expect.stringMatching(/10 mm is used.*40 mm/)]);
  });
});

describe('JUNGFRAU', () => {
  const raw = seriesFile('uint16', [2, 1024, 1024], () => 3040, { name: 'Jungfrau' });

  it('words are no counts without their pedestals', () => {
    for (const command of ['correct', 'reduce'])
      expect(() => job('x.h5', command, raw)).toThrow(conflictOver('raw-words'));
    expect(job('c.h5', 'correct', raw, '--int32', '--frames', '0:1').frames).toHaveLength(1);
  });

  it('takes gain files in an order that the user has stated, and shows it', async () => {
    const gainFile = (name, g0) => {
      const planes = new Float64Array(3 * 512 * 1024).fill(-1).fill(g0, 0, 512 * 1024);
      writeFileSync(join(folder, name), planes);
      return join(folder, name);
    };
    const [low, high] = [gainFile('gain_M023.bin', 40), gainFile('gain_M117.bin', 20)];
    const settings = [
      raw,
      '--frames',
      '0:1',
      '--pedestals',
      seriesFile('float32', [3, 1024, 1024], () => 3000),
      '--gains',
    ];
    expect(() => job('c.h5', 'correct', ...settings, low, high)).toThrow(/--gains-in-order.*--allow gain-order/s);
    for (const [files, top] of [
      [[high, low], 2],
      [[low, high, '--gains-in-order'], 1],
    ]) {
      const { out, notices } = job('c.h5', 'correct', ...settings, ...files);
      expect((await stored(out, 'data'))[0]).toBe(top);
      expect(notices.find(({ code }) => code === 'gain-order').text).toContain(
        `module 1 gain_M${top === 2 ? 117 : '023'}.bin`,
      );
    }
  });
});

it('merges no partials that leave frames out, unless that is allowed', () => {
  const frames = seriesFile('uint16', [8, ...shape], (_, frame) => frame);
  const parts = ['0:2', '4:8'].map((range) => job('part.h5', 'reduce', frames, '--partial', '--frames', range).out);
  expect(() => job('s.h5', 'merge', ...parts)).toThrow(/frames 2 to 3.*--allow partials/s);
  expect(job('s.h5', 'merge', ...parts, '--allow', 'partials')).toMatchObject({
    frames: 6,
    gaps: [{ start: 2, end: 4 }],
  });
});

describe("a pixel's area", () => {
  const big = [40, 48];
  // Rows grow steadily taller, from 0.9 to 1.1 of a pixel.
  const displacement = [
    '--row-displacement',
    seriesFile('float32', [41, 49], (corner) => (Math.floor(corner / 49) - 20) ** 2 / 400),
  ];
  const areaAt = (pixel) => 1 + (Math.floor(pixel / 48) + 0.5 - 20) / 200;
  const flood = seriesFile('float32', big, (pixel) => 1000 * areaAt(pixel));
  const tilted = ['--poni', textFile('t.poni', poniG({ Poni1: 0.004, Poni2: 0.005, Distance: 0.03, Rot1: 0.4 }))];
  const warped = async (...args) => [
    ...(await stored(job('w.h5', 'warp', ...args, '--kernel', 'bilinear').out, 'data')),
  ];
  const expectAll = (values, expected) => {
    const errors = values
      .map((value, pixel) => Math.abs(value / (expected[pixel] ?? expected) - 1))
      .filter(Number.isFinite);
    expect(errors.length).toBeGreaterThan(1000);
    expect(Math.max(...errors)).toBeLessThan(4e-3);
  };

  it('counts once in a warp, with a flat or without', async () => {
    expectAll(await warped(flood, ...displacement), 1000);
    expectAll(await warped(flood, ...displacement, '--flat', flood), 1);
  });

  it('counts once in a projection', async () => {
    const ones = seriesFile('float32', big, () => 1);
    expectAll(
      await warped(flood, ...displacement, '--flat', flood, ...tilted, '--project'),
      (await warped(flood, ...displacement, ...tilted, '--project')).map((value) => value / 1000),
    );
    const inverse = await corrected(ones, ...tilted, '--solid-angle');
    expectAll(
      await warped(
        seriesFile('float32', big, (pixel) => 1 / inverse[pixel]),
        ...tilted,
        '--solid-angle',
        '--project',
      ),
      1,
    );
  });

  it('counts once between the flat and the solid angle', async () => {
    const settings = [flood, ...displacement, ...tilted, '--solid-angle'];
    expectAll(
      await corrected(...settings, '--flat', flood),
      (await corrected(...settings)).map((value) => value / 1000),
    );
  });

  it('is not counted again by a flat that comes after the solid angle', () => {
    const { out } = job('levelled.h5', 'correct', flood, ...displacement, ...tilted, '--solid-angle');
    expect(() => job('c.h5', 'correct', out, '--flat', flood)).toThrow(/evened out the pixels' areas as the flat/);
  });
});

it("takes a sensor's attenuation from the fine table, and from pyFAI's only on request or for want of another", () => {
  const at1Angstrom = textFile('g.poni', poniG({ Wavelength: 1e-10 }));
  const muOf = (sensor) =>
    job('b.h5', 'beam-path', even(1), '--poni', at1Angstrom, '--sensor-efficiency', sensor).objects[0].mu / 100;
  expect(muOf('Si,450')).toBeCloseTo(42.1, 1);
  expect(muOf('Si,450,table=pyfai')).toBeCloseTo(52.6, 1);
  expect(muOf('Se,200')).toBe(muOf('Se,200,table=pyfai'));
});

it('writes out the defaults that a recipe of version 1 relied on', () => {
  const written = {
    series: { files: ['/a.h5'] },
    flat: { enabled: true, file: '/flat.h5' },
    beamPath: { enabled: true, objects: [{ kind: 'sensor', material: 'Si', thickness: 4.5e-4 }] },
  };
  const [old, fresh] = [1, 2].map((version) => workFromJson({ version, ...written }, 'the test').recipe);
  const settingsOf = ({ integration, noise, flat, warp, beamPath, keepsBiased }) => [
    integration.solidAngle,
    noise.model,
    noise.gain,
    flat.sense,
    flat.holdsArea,
    warp.keepFlux,
    beamPath.objects[0].table,
    keepsBiased,
  ];
  expect(settingsOf(old)).toEqual([false, 'poisson', 1, 'divisor', false, true, 'pyfai', true]);
  expect(settingsOf(fresh)).toEqual([true, 'auto', null, 'auto', true, null, 'elam', false]);
});
