import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { composeMask } from '../../electron/core/correct/painting/compose.ts';
import { planExport, writeExport } from '../../electron/core/exports/export.ts';
import { catalogue } from '../../electron/core/instrument/catalogue/catalogue.ts';
import { gapRectangles } from '../../electron/core/instrument/catalogue/gaps.ts';
import { readPoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { placementOfPoni, twoThetaAt } from '../../electron/core/instrument/placement/placement.ts';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { real, realData, scratch } from '../support/paths.ts';
import { geometryOf } from '../../electron/model/geometry/poni.ts';
import { ask } from '../support/python.ts';

const tilted = { Rot1: 0.1, Rot2: -0.2, Rot3: 0.3 };

/** pyFAI must read the same from each file as we do, and the same again from our export of it. */
async function compareWithPyfai(files: string[]) {
  const ours = await Promise.all(
    files.map(async (file) => {
      const { geometry } = readPoni(file);
      const shape = geometry.shape ?? shapeG;
      const exported = await writeExport(
        planExport({ geometry: geometryOf(geometry), shape }, { format: 'pyfai' }, scratch()),
        {},
      );
      return { file, geometry, shape, exported: exported.files.geometry };
    }),
  );
  const answers = ask(
    'geometries',
    ours.flatMap(({ file, exported, shape }) => [
      [file, shape],
      [exported, shape],
    ]),
  );
  const [originals, ofExports] = [0, 1].map((which) => answers.filter((_, index) => index % 2 === which));
  expect(ofExports).toEqual(originals);
  ours.forEach(({ geometry, shape }, index) => {
    const { twoTheta, chi, ...parameters } = originals[index];
    expect({ ...geometry, shape }).toMatchObject(parameters);
    const placement = placementOfPoni({ ...geometry, parallax: false }, shape);
    [
      [0, 0],
      [shape[0] - 1, 0],
      [0, shape[1] - 1],
    ].forEach(([row, column], corner) => {
      expect(twoThetaAt(placement, row, column)).toBeCloseTo(twoTheta[corner], 7);
    });
    expect(Math.atan2(placement.firstPixel[0], placement.firstPixel[1])).toBeCloseTo(chi[0], 6);
  });
}

describe('PONI files, against pyFAI', () => {
  it('agree in every version and orientation, and with a sensor', async () => {
    const sensor = { material: 'Si', thickness: 0.00045 };
    await compareWithPyfai(
      [
        ...[1, 2, 2.1, 3].map((version) => poniG({ version, ...tilted })),
        ...[1, 2, 3, 4].map((orientation) =>
          poniG({ config: { orientation, pixel2: 1.5e-4, max_shape: shapeG }, ...tilted }),
        ),
        poniG({ version: 3, config: { sensor }, Parallax: 'True' }),
        poniG({ version: 3, config: { sensor } }),
      ].map((text) => textFile('g.poni', text)),
    );
  });

  it('agree for every detector of the catalogue, by name alone', async () => {
    const named = (Detector) => poniG({ Detector, Detector_config: '{"orientation": 2}', ...tilted });
    await compareWithPyfai(
      catalogue.flatMap(({ pyfaiNames }) => pyfaiNames).map((name) => textFile('g.poni', named(name))),
    );
  });

  it.skipIf(!realData)('agree for real files', async () => {
    const files = ['poni', 'pilatus1m-ceo2', 'pilatus2m-ceo2', 'eiger-lab6-tilt', 'bruker-ceo2']
      .flatMap((folder) => readdirSync(real(folder)).map((name) => real(join(folder, name))))
      .filter((file) => file.endsWith('.poni') && !readFileSync(file, 'utf8').includes('.spline'));
    expect(files.length).toBeGreaterThan(10);
    await compareWithPyfai(files);
  });
});

describe('the catalogue, against pyFAI', () => {
  it('has the same shapes, pixels and gaps', () => {
    const theirs = ask(
      'detectors',
      catalogue.flatMap(({ pyfaiNames }) => pyfaiNames),
    );
    for (const model of catalogue) {
      const mask = composeMask(model.shape, [{ layer: 'gaps', shapes: gapRectangles(model) }]);
      const ours = {
        shape: model.shape,
        pixelSize: model.pixelSize,
        gaps: createHash('sha256').update(mask).digest('hex'),
      };
      for (const name of model.pyfaiNames) expect(ours, name).toEqual(theirs[name]);
    }
  });
});

describe('export --format pyfai', () => {
  const exportG = (out, ...args) => ['export', '--shape', '384,512', '--format', 'pyfai', '--out', out, ...args];
  const poni = textFile('g.poni', poniG());

  it('writes a mask that fabio reads with the same pixels, 1 for bad', () => {
    const bad = [2 * 512 + 5, 383 * 512];
    const mask = imageFile('float32', shapeG, (i) => (i === bad[0] ? 0.25 : i === bad[1] ? -3 : 0));
    const { files, lost } = fiducialJson(exportG(join(scratch(), 'new/folder'), '--poni', poni, '--mask', mask));
    expect(lost).toEqual([]);
    expect(ask('mask', files.mask)).toEqual({ shape: shapeG, values: [0, 1], bad });
  });

  it("gives a flipped PONI's pixels the angles that they have in the flipped image", () => {
    const source = textFile('dioptas.poni', poniG({ version: 1, ...tilted }));
    const { files } = fiducialJson(exportG(scratch(), '--poni', source, '--poni-flip-rows'));
    const [onFlipped, exported] = ask('geometries', [
      [source, shapeG],
      [files.geometry, shapeG],
    ]);
    expect(exported.twoTheta[0]).toBeCloseTo(onFlipped.twoTheta[1], 12);
    expect(exported.twoTheta[1]).toBeCloseTo(onFlipped.twoTheta[0], 12);
  });

  it.skipIf(!realData)("puts pyFAI's rings on the real PILATUS image only with the rows flipped", () => {
    const image = real('pilatus1m-ceo2/CeO2_Pilatus1M.tif');
    const worstOffset = (...flip) => {
      const { files } = fiducialJson([
        ...['export', '--poni', image.replace('.tif', '.poni'), '--shape', '1043,981', ...flip],
        ...['--mask', imageFile('uint8', [1043, 981], () => 0), '--format', 'pyfai', '--out', scratch()],
      ]);
      return Math.max(...ask('ring_offsets', files.geometry, files.mask, image).map(Math.abs));
    };
    expect(worstOffset('--poni-flip-rows')).toBeLessThan(1.5);
    expect(worstOffset()).toBeGreaterThan(5);
  });

  it('replaces nothing unasked, and writes nothing for a bad mask or shape', () => {
    const out = scratch();
    const other = textFile('other.poni', poniG({ Distance: 0.2 }));
    const mask = imageFile('uint8', shapeG, () => 0);
    fiducialJson(exportG(out, '--poni', poni));
    const refusal = fiducial(exportG(out, '--poni', other, '--mask', mask));
    expect([refusal.status, refusal.stderr]).toEqual([2, expect.stringMatching(/geometry\.poni.*--overwrite/)]);

    const transposed = fiducial(
      exportG(
        out,
        '--poni',
        poni,
        '--mask',
        imageFile('uint8', [512, 384], () => 0),
      ),
    );
    expect([transposed.status, transposed.stderr]).toEqual([2, expect.stringMatching(/512 × 384.*384 × 512/)]);
    const eiger = textFile('e.poni', poniG({ Detector: 'Eiger4M', Detector_config: '{}' }));
    expect(fiducial(exportG(out, '--poni', eiger)).stderr).toMatch(/2167 × 2070.*384 × 512/);
    expect(readdirSync(out)).toEqual(['geometry.poni']);
    expect(readPoni(join(out, 'geometry.poni')).geometry.distance).toBe(0.1);

    fiducialJson(exportG(out, '--poni', other, '--overwrite'));
    expect(readPoni(join(out, 'geometry.poni')).geometry.distance).toBe(0.2);
  });
});
