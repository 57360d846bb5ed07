import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { formatRecipe, parseWork } from '../../electron/core/base/files/recipe-file.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { settleGeometryParts } from '../../electron/core/correct/settle-conventions.ts';
import { planExport, writeExport } from '../../electron/core/exports/export.ts';
import { geometryFileFault, geometryOutputs } from '../../electron/core/exports/geometry-outputs.ts';
import { fromFiles } from '../../electron/core/exports/sources.ts';
import { isGeometryFile } from '../../electron/core/instrument/files/geometry/read-geometry.ts';
import { placementOf, twoThetaAt } from '../../electron/core/instrument/placement/placement.ts';
import { positionAt } from '../../electron/core/instrument/placement/positions.ts';
import { geometrySchema, withoutParallax } from '../../electron/model/geometry/geometry.ts';
import { withoutMotions } from '../../electron/model/geometry/motions.ts';
import { inOneArray } from '../../electron/model/geometry/parts.ts';
import { beyondPoni, withImageFlipped } from '../../electron/model/geometry/poni.ts';
import { warning } from '../../electron/model/notice.ts';
import { fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { crystfelText, hexrdInstrument, read, readText, shiftBetween } from '../support/geometry-files.ts';
import { everything, shaped, thickSensor, worstError } from '../support/panels.ts';
import { real, realData, scratch } from '../support/paths.ts';
import { counted, geometryG, powderMeans } from '../support/powder.ts';
import { recipeFrom } from '../support/series.ts';

const parsed = (geometry) => geometrySchema.parse(geometry);
const geom = (change = (text) => text, ...rest) => readText('d.geom', change(crystfelText), ...rest);
const recipeOf = (files, geometry) => ({ ...recipeFrom({ series: { files } }), geometry });
const exported = (content, format, settings = { mirror: false }) =>
  writeExport(planExport(content, { format, ...(format !== 'pyfai' && settings) }, scratch()), {});
const jungfrau = (config = '{"orientation": 3}') =>
  readText('j.poni', poniG({ Detector: 'Jungfrau', Detector_config: config })).geometry;

async function maskedBy(geometry, shape, frames = imageFile('uint16', shape, () => 1)) {
  const { mask } = (await new Preparer().prepare(recipeOf([frames], geometry))).maps;
  return [...mask.keys()].filter((at) => mask[at]).map((at) => [Math.floor(at / shape[1]), at % shape[1]]);
}

function hdf5File(contents, file = join(scratch(), 'frames.h5')) {
  const datasets = Object.entries(contents).map(([path, [shape, data]]) => ({
    path,
    shape,
    data,
    dtype: data instanceof Float64Array ? 'float64' : 'uint16',
  }));
  native.writeHdf5({ file, datasets, attributes: [] });
  return file;
}

describe('CrystFEL files', () => {
  it('place skew panels exactly, with their units, groups, gain and bad regions', async () => {
    const { geometry } = geom();
    const placement = placementOf(geometry, [80, 30]);
    const inA1 = [-29.5 + 29.5 * 0.999 - 19.5 * 0.01, -12.25 + 29.5 * 0.012 + 19.5 * 1.001];
    expect(worstError(positionAt(placement, 39, 29), [inA1[1] * 1e-4, -inA1[0] * 1e-4, 0.08])).toBeLessThan(1e-13);
    expect(worstError(positionAt(placement, 60, 9), [-21.75e-4, -52e-4, 0.082 + 0.95e-4])).toBeLessThan(1e-13);
    expect(geometry.detector).toMatchObject({ gain: 2.5, shape: [80, 30], groups: [{ name: 'a' }, { name: 'b' }] });
    expect(geometry.beam.wavelength).toBeCloseTo(0.99187e-10, 14);
    expect(await maskedBy(geometry, [80, 30])).toEqual(
      [21, 22].flatMap((row) => [2, 3, 4].map((column) => [row, column])),
    );
  });

  it('give a default only to the panels that are first named after it', () => {
    const { geometry } = geom((text) => text.replace('b0/min_fs', 'coffset = 0.01\nb0/min_fs'));
    const placement = placementOf(geometry, [80, 30]);
    expect([0, 20, 40, 60].map((row) => Number(positionAt(placement, row, 0)[2].toFixed(4)))).toEqual([
      0.08, 0.08, 0.09, 0.082,
    ]);
  });

  it('mask by bits in a file beside them, by a rectangle of the laboratory, and by whole panels', async () => {
    const folder = scratch();
    const flags = new Uint16Array(2400).fill(1).fill(0, 0, 1).fill(5, 1, 2).fill(9, 2, 3);
    hdf5File({ '/mask': [[80, 30], flags] }, join(folder, 'mask.h5'));
    const lines = 'mask_file = mask.h5\nmask = /mask\nmask_good = 0x1\nmask_bad = 0x4\n';
    const region = 'bad_x/min_x = 11.5\nbad_x/max_x = 12.5\nbad_x/min_y = -14.5\nbad_x/max_y = -13\nb1/no_index = 1\n';
    const { geometry } = read(textFile('d.geom', lines + crystfelText.replace(/^bad_.*/gm, '') + region, folder));
    const masked = await maskedBy(geometry, [80, 30]);
    expect(parseWork(formatRecipe(recipeOf(['/frames.h5'], geometry)), 'recipe.json').recipe.geometry).toEqual(
      geometry,
    );
    expect([masked.slice(0, 5), masked.length]).toEqual([
      [
        [0, 0],
        [0, 1],
        [41, 1],
        [41, 2],
        [60, 0],
      ],
      604,
    ]);
    expect(geom((text) => lines + text).notices[0].text).toMatch(/mask.h5::\/mask is not used, since it is not there/);
  });

  it("take the distance and the energy from the frames' file, and a distance that changes as a stage", () => {
    const named = (text) => text.replace('80 mm', '/z').replace('12.5 keV', '/energy');
    const frames = (distances) => [
      {
        file: hdf5File({
          '/entry/data/data': [[2, 80, 30], new Uint16Array(4800)],
          '/z': [[2], Float64Array.from(distances)],
          '/energy': [[], Float64Array.of(12_500)],
        }),
      },
    ];
    const { geometry } = geom(named, frames([80, 80]));
    expect({ ...geometry, source: '' }).toEqual({ ...geom().geometry, source: '' });
    expect(geom(named, frames([80, 95])).geometry.pose.motions).toMatchObject([
      { kind: 'stage', value: '/z', scale: 1e-3, zero: 80, position: null },
    ]);
    expect(() => geom(named)).toThrow(/line 3: takes clen from \/z in the frames' files, but there are no frames/);
    expect(() => geom(named, [{ file: imageFile('uint16', [80, 30], () => 0) }])).toThrow(
      /image.h5 has no number there/,
    );
  });

  it('take modules along a dimension of their own as parts', () => {
    const apart = (text) =>
      text
        .replace('dim1 = ss\ndim2 = fs', 'dim2 = ss\ndim3 = fs')
        .replace(
          /^(\w+)\/min_ss = (\d+)\n\w+\/max_ss = \d+$(?<!22)/gm,
          (_, name, top) => `${name}/min_ss = 0\n${name}/max_ss = 19\n${name}/dim1 = ${top / 20}`,
        );
    const { geometry } = geom(apart);
    expect(geometry.detector.panels.map(({ part }) => part)).toEqual([0, 1, 2, 3]);
    expect(shiftBetween(inOneArray(geometry, [80, 30], 4), geom().geometry, [80, 30])).toBe(0);
    expect(() => inOneArray(geometry, [60, 30], 3)).toThrow(
      /describes 4 images of 20 × 30 pixels \(a0, a1, b0 and b1\), but the frames come in 3 files/,
    );
  });

  it.for([
    ['a1/min_ss = 20', 'a1/min_ss = 19', /panel “a0” and panel “a1” overlap in the array, from row 19/],
    ['clen = 80 mm', 'clen = 80 cm', /line 3: clen should be a number .* in m or mm, and is "80 cm"/],
    ['a0/corner_y = -12.25', 'a0/corner_y = -12,25', /line \d+: corner_y should be a number with a decimal point/],
    ['b0/ss = x', 'b0/ss = x + q', /ss should be a direction/],
    ['b0/ss = x', 'b0/ss = x +0.5y', /frame of the panel “b0”: has axes that are not at right angles/],
    ['group_b = b0,b1', 'group_b = b0,b2', /the group “b” holds "b2"/],
    ['dim1 = ss\ndim2 = fs', 'dim1 = fs\ndim2 = ss', /have to be ss and fs, in that order/],
    [/b1\/corner_y[^]*/, '', /has no corner_y for “b1”/],
  ])('are refused with %s as %s', ([from, to, reason]) =>
    expect(() => geom((text) => text.replace(from, to))).toThrow(reason),
  );

  it('are refused for frames that their panels lie outside of', async () => {
    await expect(maskedBy(geom().geometry, [70, 30])).rejects.toThrow(/80 × 30 pixels, but the frames are 70 × 30/);
  });
});

describe('a detector with an image for each part', () => {
  const file = textFile('instrument.yml', stringify(hexrdInstrument));
  const shape = [200, 160];
  const { geometry } = read(file);
  const alone = (name) => read(file, undefined, name).geometry;
  /** Simulated rings. */
  function framesOf(part, name, folder = scratch()) {
    const placement = placementOf(alone(part), shape);
    const level = (at) => 10 + 500 * Math.cos(60 * twoThetaAt(placement, Math.floor(at / 160), at % 160)) ** 20;
    return imageFile('uint16', shape, level, join(folder, name));
  }
  const settled = (...files) => settleGeometryParts(recipeOf(files, geometry));

  it.for(['ff1', 'ff2'])('knows %s by its rings, and says so', async (part) => {
    const { recipe, notices } = await settled(framesOf(part, 'ceria.h5'));
    expect(recipe.geometry).toEqual(alone(part));
    expect(notices).toMatchObject([
      { severity: 'note', text: expect.stringContaining(`taken for ${part}, by their rings`) },
    ]);
  });

  it('goes by a name, with a conflict if the rings say otherwise', async () => {
    const blank = await settled(imageFile('uint16', shape, () => 3, join(scratch(), 'dark_FF2_001.h5')));
    expect([blank.recipe.geometry, blank.notices.length]).toEqual([alone('ff2'), 1]);
    const { notices } = await settled(framesOf('ff1', 'ceria_ff2.h5'));
    expect(notices[1]).toMatchObject({
      severity: 'conflict',
      text: expect.stringMatching(/named for ff2, but their rings would make them ff1/),
    });
  });

  it('warns when the geometry of one part meets frames that are named for another', async () => {
    const noticesFor = async (name) =>
      (await new Preparer().prepare(recipeOf([framesOf('ff1', name)], alone('ff1')))).notices;
    expect(await noticesFor('next_ff2.h5')).toMatchObject([
      { text: expect.stringMatching(/part ff1, .* named for ff2/) },
    ]);
    expect(await noticesFor('diff2_ff01.h5')).toEqual([]);
  });

  it('is refused where nothing tells, or the frames are of both parts in turn', async () => {
    const folder = scratch();
    for (const files of [
      [imageFile('uint16', shape, () => 3)],
      [framesOf('ff1', 'x_1.h5', folder), framesOf('ff2', 'x_2.h5', folder)],
    ]) {
      const { recipe } = await settled(...files);
      await expect(new Preparer().prepare(recipe)).rejects.toThrow(
        /2 images .* \(ff1 and ff2\).*choose one, as in .*::ff1/,
      );
    }
    expect(() => alone('ff3')).toThrow(/no image called ff3. Its images are ff1 and ff2/);
  });

  it('stacks a file for each part, by their names and not their order', async () => {
    const folder = scratch();
    const { recipe } = await settled(framesOf('ff2', 'a_ff2.h5', folder), framesOf('ff1', 'b_ff1.h5', folder));
    const prepared = await new Preparer().prepare(recipe);
    const placement = placementOf(prepared.recipe.geometry, [400, 160]);
    const first = prepared.series.header.panels.names[0].includes('ff1') ? ['ff1', 'ff2'] : ['ff2', 'ff1'];
    expect([prepared.series.frames, positionAt(placement, 150, 7), positionAt(placement, 350, 7)]).toEqual([
      1,
      ...first.map((part) => positionAt(placementOf(alone(part), shape), 150, 7)),
    ]);
  });

  it('is a plain geometry where the chosen part is one flat panel', () => {
    const pixels = { ...hexrdInstrument.detectors.ff1_0.pixels, roi: null };
    const detectors = Object.fromEntries(
      ['ff1_0', 'ff2_1'].map((name) => [name, { ...hexrdInstrument.detectors[name], pixels }]),
    );
    const one = readText('i.yml', stringify({ ...hexrdInstrument, detectors }), undefined, 'ff1').geometry;
    expect([beyondPoni(one), one.detector.panels]).toEqual([undefined, []]);
    expect(
      worstError(positionAt(placementOf(one, [100, 160]), 5, 9), positionAt(placementOf(alone('ff1'), shape), 5, 9)),
    ).toBeLessThan(1e-12);
  });

  it.skipIf(!realData)('puts the rings of the real Dexela image on the lines of CeO2', () => {
    const out = join(scratch(), 'pattern.xy');
    const [image, yml] = ['dexela-ceo2.h5', 'dexelas.yml'].map((name) => real(`more/hard-rings/${name}`));
    const flags = ['--unit', '2th_deg', '--range', '5,21', '--bins', '1600', '--split', 'none', '--device', 'cpu'];
    const { notices } = fiducialJson(['integrate', image, '--geometry', yml, ...flags, '--out', out]);
    expect(notices[0].text).toMatch(/taken for ff1, by their rings/);
    const points = readFileSync(out, 'utf8')
      .match(/^\s*\d.*/gm)
      .map((line) => line.trim().split(/\s+/).map(Number));
    for (const squares of [3, 4, 8, 11, 12, 16, 19, 20]) {
      const line = (2 * Math.asin((0.416054 * Math.sqrt(squares)) / 2 / 5.41165) * 180) / Math.PI;
      const near = points.filter(([angle]) => Math.abs(angle - line) < 0.2);
      const levels = near.map(([, level]) => level);
      const upperHalf = near.filter(([, level]) => level > (Math.min(...levels) + Math.max(...levels)) / 2);
      const [from, to] = [upperHalf[0][0], upperHalf.at(-1)[0]];
      // The rings are 16 to 27 pixels wide, and each line lies within its ring's half height.
      expect([to - from < 0.2, from < line && line < to], `${squares}: ${from} to ${to}`).toEqual([true, true]);
    }
  });
});

describe.each(['nxmx', 'dials', 'crystfel', 'pyfai'])('an export for %s is read back', (format) => {
  /** Without the record, which holds everything, only what the standard says is left. */
  function readBack({ geometry: file }) {
    if (format === 'nxmx')
      writeFileSync(file, readFileSync(file, 'latin1').replace('geometry_record', 'geometry_recorx'), 'latin1');
    return read(file).geometry;
  }

  it.for([1, 2, 3, 4])(
    'as a plain geometry with its mask, if it is one flat panel in orientation %i',
    async (orientation) => {
      const { geometry } = readText('g.poni', poniG({ config: { orientation }, Rot1: 0.1, Rot2: -0.2, Rot3: 0.3 }));
      const mask = new Uint8Array(shapeG[0] * shapeG[1]).fill(1, 515, 517);
      const back = readBack((await exported({ geometry, shape: shapeG, mask }, format)).files);
      expect([beyondPoni(back), back.detector.panels]).toEqual([undefined, []]);
      expect(shiftBetween(geometry, back, shapeG)).toBeLessThan(1e-6);
      expect(back.beam.wavelength * 1e10).toBeCloseTo(0.5, 10);
      if (format !== 'pyfai' && orientation === 3)
        expect(await maskedBy(back, shapeG)).toEqual([
          [1, 3],
          [1, 4],
        ]);
    },
  );

  it('with its nested groups, where its arm stands', async () => {
    const geometry = parsed(everything(2));
    const back = readBack((await exported({ geometry, shape: [125, 143] }, format)).files);
    expect(shiftBetween(geometry, back, [125, 143])).toBeLessThan(format === 'pyfai' ? 1e-3 : 1e-6);
    const grouped = back.detector.panels
      .filter(({ group }) => group !== null)
      .map(({ top, left, group }) => [top, left, group]);
    expect(grouped.sort()).toEqual(
      format === 'pyfai'
        ? []
        : [
            [0, 73, 'outer'],
            [65, 0, 'outer'],
          ],
    );
  });

  it.for([
    ['every pixel rule', parsed(shaped(2)), 6],
    ['a JUNGFRAU module', jungfrau(), 0.71],
    [
      'a cylinder',
      parsed(
        everything(3, {
          groups: [],
          panels: [
            { top: 0, left: 0, height: 125, width: 143, pixels: { kind: 'cylinder', radius: 0.02, along: 'rows' } },
          ],
        }),
      ),
      0.15,
    ],
  ])('within the loss that it declares, for %s', async ([, geometry, most]) => {
    const { shape } = geometry.detector;
    const { files, lost } = await exported({ geometry, shape }, format);
    const declared = lost.reduce((sum, { maxErrorPixels }) => sum + maxErrorPixels, 0);
    expect(shiftBetween(geometry, readBack(files), shape)).toBeCloseTo(declared, 3);
    expect(declared).toBeLessThan(format === 'pyfai' ? 1e-9 : most);
  });
});

it('a mirrored NeXus export turns its arm the other way too', async () => {
  for (const orientation of [1, 3]) {
    const geometry = parsed(everything(orientation, { groups: [], panels: [] }));
    const model = { name: 'Simulated', shape: [125, 143], module: [125, 143], gap: [0, 0] };
    const [moving, still] = [geometry, withoutMotions(geometry)].map((each) =>
      planExport({ geometry: each, shape: [125, 143], model }, { format: 'nxmx' }, scratch()).requireMovingGeometry(),
    );
    expect(shiftBetween(moving, still, [125, 143])).toBeLessThan(1e-9);
    expect(shiftBetween(moving, geometry, [125, 143])).toBeGreaterThan(10);
  }
});

it('the hand that a file states is kept by an export, and its bad regions go into the mask', async () => {
  const { geometry } = geom((text) =>
    text.replace('group_a', 'a0/ss = -y\na1/ss = -y\nb0/ss = -x\nb1/ss = -x\ngroup_a'),
  );
  const content = await fromFiles({
    shape: [80, 30],
    geometry,
    distortion: recipeOf(['/none']).distortion,
    flat: { file: null },
  });
  const { files, lost } = await exported(content, 'dials', {});
  const back = read(files.geometry).geometry;
  expect([geometry.detector.statesHand, (await maskedBy(back, [80, 30])).length]).toEqual([true, 6]);
  expect(shiftBetween(geometry, back, [80, 30])).toBeCloseTo(lost[0].maxErrorPixels, 6);
  expect(lost).toMatchObject([{ what: "the panels' skew" }]);
});

it("the mask in pyFAI's detector file is used", async () => {
  const geometry = withoutMotions(parsed(everything()));
  const { files } = await exported({ geometry, shape: [125, 143] }, 'pyfai');
  expect(await maskedBy(read(files.geometry).geometry, [125, 143])).toEqual(await maskedBy(geometry, [125, 143]));
});

it('flipping the rows of a JUNGFRAU module puts its last row where the first was', () => {
  const [plain, flipped] = [jungfrau('{}'), withImageFlipped(jungfrau('{}'))].map((each) =>
    placementOf(each, [512, 1024]),
  );
  expect(worstError(positionAt(flipped, 511, 9), positionAt(plain, 0, 9))).toBeLessThan(1e-14);
});

describe('a fitted geometry', () => {
  async function written(geometry, name, extras?, shape = geometry.detector.shape) {
    const outputs = geometryOutputs(geometry, shape, join(scratch(), name), extras);
    for (const { path, write } of Object.values(outputs)) await write(path);
    return outputs.geometry.path;
  }
  const doubt = warning('doubtful', 'Not trustworthy.');

  it('reads back from NeXus exactly, with its doubts', async () => {
    const knots = [0, 0, 0, 0, 200, 200, 200, 200];
    const surface = { xKnots: knots, yKnots: knots, coefficients: Array.from({ length: 16 }, (_, at) => at / 100) };
    const given = everything(2, { ...thickSensor, gain: 3, fittedField: { rowShift: surface, columnShift: surface } });
    const motions = given.pose.motions.map((motion) => ({ ...motion, zero: 3, position: null }));
    const geometry = parsed({
      ...given,
      pose: { ...given.pose, motions },
      fittedAt: { header: { distance: 0.05 }, fit: {} },
    });
    const file = await written(geometry, 'g.nxs', { caveats: [doubt] });
    expect(read(file)).toEqual({
      geometry: { ...geometry, source: file },
      notices: [warning('doubtful', 'was written with this warning. Not trustworthy.', { file })],
    });
    expect(read(await written(geometry, 'g.json', { caveats: [doubt] })).notices).toMatchObject([{ code: 'doubtful' }]);
    expect([file, imageFile('uint8', [2, 2], () => 0)].map(isGeometryFile)).toEqual([true, false]);
  });

  it('takes its tables of corners and its displacement maps with it', async () => {
    const geometry = parsed(shaped(4, thickSensor));
    const moved = join(scratch(), 'moved.nxs');
    copyFileSync(await written(geometry, 'g.nxs'), moved);
    const placement = placementOf(geometry, [190, 143]);
    rmSync(geometry.detector.panels[2].pixels.file);
    expect(native.largestShift({ placement, other: placementOf(read(moved).geometry, [190, 143]) })).toBe(0);

    const plain = withoutParallax(parsed(everything(2, { groups: [], panels: [] })));
    const row = Float32Array.from({ length: 126 * 144 }, (_, at) => Math.sin(at / 3000));
    const distortion = { row, column: row };
    const other = placementOf(read(await written(plain, 'g.nxs', { distortion })).geometry, [125, 143]);
    expect(native.largestShift({ placement: placementOf(plain, [125, 143], distortion), other })).toBeLessThan(1e-3);
  });

  it('is read as NXmx says once another program has changed the file', async () => {
    const file = await written(readText('g.poni', poniG({ Distance: 0.123 })).geometry, 'g.nxs', {}, shapeG);
    const bytesOf = (value) => Buffer.from(Float64Array.of(value).buffer).toString('latin1');
    writeFileSync(file, readFileSync(file, 'latin1').replaceAll(bytesOf(0.123), bytesOf(0.2)), 'latin1');
    const { geometry, notices } = read(file);
    expect([geometry.pose.distance, notices[0].text]).toEqual([
      0.2,
      expect.stringMatching(/changed since Fiducial wrote it/),
    ]);
  });

  it('is refused, before any fit, by a format that cannot hold it', () => {
    const [onArm, free] = [parsed(everything()), withoutMotions(parsed(everything()))];
    const faults = (geometry) =>
      ['g.poni', 'g.json', 'g.nxs'].map((path) => geometryFileFault(geometry, geometry.detector.shape, path));
    expect(faults(onArm)).toEqual([
      expect.stringMatching(/cannot hold an arm or a stage. Write g.nxs/),
      undefined,
      undefined,
    ]);
    expect(faults(free)).toEqual([
      expect.stringMatching(/panels with poses/),
      expect.stringMatching(/needs an arm/),
      undefined,
    ]);
    expect(faults(jungfrau())[0]).toBeUndefined();
  });

  it('goes from calibrate to NeXus, again and again, and on to another command', () => {
    const counts = counted(powderMeans(geometryG, shapeG), 1);
    const [frames, out] = [imageFile('uint16', shapeG, (at) => counts[at]), join(scratch(), 'g.nxs')];
    const fit = () =>
      fiducialJson([
        'calibrate',
        frames,
        '--calibrant',
        'LaB6',
        '--geometry',
        textFile('g.poni', poniG()),
        '--device',
        'cpu',
        '--out',
        out,
      ]);
    expect(fit().geometry).toMatchObject({ distance: fit().geometry.distance });
    const { files } = fiducialJson([
      'export',
      '--geometry',
      out,
      '--shape',
      '384,512',
      '--format',
      'pyfai',
      '--out',
      scratch(),
    ]);
    expect(read(files.geometry).geometry.pose).toEqual(read(out).geometry.pose);
  });
});

describe('a file that is no whole geometry is refused with the reason', () => {
  const half = (text) => text.slice(0, text.length / 2);
  it.for([
    ['notes.txt', 'Detector at 200 mm\n', /holds no geometry: it is not a PONI/],
    ['recipe.json', '{"version": 2}', /neither a goniometer of pyFAI's nor a DIALS/],
    ['i.yml', half(stringify(hexrdInstrument)), /is not a HEXRD instrument file that can be read .*oscillation_stage/],
    ['i.yml', 'beam: [1\ndetectors:\n', /line \d: is not YAML/],
    ['e.expt', '{"__id__": "ExperimentList", "experiment": [{', /line 1: is not JSON/],
    [
      'e.expt',
      '{"__id__": "ExperimentList", "experiment": [{}], "detector": [{"panels": [{}]}]}',
      /panels.0.fast_axis/,
    ],
    [
      'g.poni',
      poniG({ Detector: 'NexusDetector', Detector_config: '{"filename": "/gone/d.h5"}' }),
      /needs the detector file \/gone\/d.h5/,
    ],
  ])('%s: %#', ([name, text, reason]) => expect(() => readText(name, text)).toThrow(reason));

  it('in HDF5', async () => {
    expect(() => read(imageFile('uint8', [2, 2], () => 0))).toThrow(/has no NXdetector_module/);
    const { files } = await exported({ geometry: jungfrau(), shape: [512, 1024] }, 'nxmx');
    writeFileSync(files.geometry, half(readFileSync(files.geometry)));
    expect(() => read(files.geometry)).toThrow(/calibration.nxs: .*(cut short|truncated|damaged)/);
  });
});

it.skipIf(!realData)("a real master's faults are put right, and named", () => {
  const master = real('eiger-assembled/example_1_master.h5');
  const { geometry, notices } = read(master, [3262, 3108]);
  expect(notices.map(({ severity }) => severity)).toEqual(['warning', 'warning', 'warning']);
  const position = positionAt(placementOf(geometry, [3262, 3108]), 1635.18158 - 0.5, 1517.65082 - 0.5);
  expect(worstError(position, [0, 0, 0.21000875])).toBeLessThan(1e-8);
});
