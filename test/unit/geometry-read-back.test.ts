import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { native } from '../../electron/core/base/native/addon.ts';
import { planExport } from '../../electron/core/exports/export.ts';
import { geometryFileFault, geometryOutputs } from '../../electron/core/exports/geometry-outputs.ts';
import { fromFiles } from '../../electron/core/exports/sources.ts';
import { isGeometryFile } from '../../electron/core/instrument/files/geometry/read-geometry.ts';
import { placementOf } from '../../electron/core/instrument/placement/placement.ts';
import { positionAt } from '../../electron/core/instrument/placement/positions.ts';
import { geometrySchema, withoutParallax } from '../../electron/model/geometry/geometry.ts';
import { withoutMotions } from '../../electron/model/geometry/motions.ts';
import { beyondPoni, withImageFlipped } from '../../electron/model/geometry/poni.ts';
import { warning } from '../../electron/model/notice.ts';
import { fiducialJson } from '../support/cli.ts';
import { exported, geom, jungfrau, maskedBy, recipeOf } from '../support/geometry-trials.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { read, readText, shiftBetween } from '../support/geometry-files.ts';
import { everything, shaped, thickSensor, worstError } from '../support/panels.ts';
import { scratch } from '../support/paths.ts';
import { counted, geometryG, powderMeans } from '../support/powder.ts';

const parsed = (geometry) => geometrySchema.parse(geometry);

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
