// The command lines of the manual, in DIALS itself.
import { execFile, execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { fiducialJson } from '../support/cli.ts';
import { badIn, gathered } from '../support/exchange.ts';
import { poniG, textFile } from '../support/fixtures.ts';
import { missOf, read } from '../support/geometry-files.ts';
import { real, realData, root, scratch } from '../support/paths.ts';
import { columns, pilatusFrame, pixel, rows } from './pilatus-frame.ts';
import { deps, receive } from './receivers.ts';

const manual = readFileSync(join(root, 'docs/exports.md'), 'utf8');
const [withParameters, show, findSpots, index, withReference] = manual.match(/(?<=^\$ )dials\.\w+ .*/gm);

async function dials(line: string, cwd: string) {
  const env = { ...process.env, HOME: cwd, PATH: `${join(deps, 'dials/bin')}:${process.env.PATH}` };
  return (await promisify(execFile)('sh', ['-c', line], { cwd, env, maxBuffer: 1 << 26 })).stdout;
}

/** A folder as the manual has it. */
function folderWith(frame: string | Buffer, ...source: string[]) {
  const folder = scratch();
  mkdirSync(join(folder, 'frames'));
  const copy = join(folder, 'frames/image_00001.cbf');
  if (typeof frame === 'string') copyFileSync(frame, copy);
  else writeFileSync(copy, frame);
  return { folder, ...fiducialJson(['export', ...source, '--format', 'dials', '--out', join(folder, 'for-dials')]) };
}

const listIn = (folder: string, name = 'imported.expt') => JSON.parse(readFileSync(join(folder, name), 'utf8'));
const knownOf = ({ detector: [{ panels }], goniometer, scan }) => {
  const [{ trusted_range, thickness, material }] = panels;
  return { trusted_range, thickness, material, goniometer, scan };
};
const shape: [number, number] = [rows, columns];
const frame = pilatusFrame('0.000450');
const config = { pixel1: pixel, pixel2: pixel, orientation: 2 };
const poni = textFile('g.poni', poniG({ Detector: 'Pilatus300k', config, Rot1: 0.1, Rot2: -0.05, Rot3: 0.02 }));
const ofPoni = ['--poni', poni, '--shape', shape.join()];
const probes = [0, rows - 1].flatMap((row) => [0, columns - 1].map((column) => [row, column]));

async function missIn(folder: string) {
  const files = { geometry: join(folder, 'imported.expt') };
  const [{ positions }] = await receive('dxtbx for DIALS', [{ files, shape, probes }]);
  return missOf(read(poni).geometry, { shape, pixel, probes, positions });
}

it('dials.import takes the geometry and the mask, and loses nothing that it knew', async () => {
  const recipe = textFile('r.json', JSON.stringify({ version: 2, series: { files: [frame] } }));
  const [bare, whole] = [folderWith(frame, ...ofPoni), folderWith(frame, '--recipe', recipe, '--poni', poni)];
  expect([bare, whole].map(({ warnings }) => /lacks the overload limit and the sensor/.test(warnings.join()))).toEqual([
    true,
    false,
  ]);
  await dials('dials.import frames/*.cbf output.experiments=own.expt', bare.folder);
  const own = listIn(bare.folder, 'own.expt');
  expect(own.detector[0].panels[0]).toMatchObject({ trusted_range: [0, 1048574], thickness: 0.45 });
  for (const [line, { folder }] of [
    [withParameters, bare],
    [withReference, whole],
  ] as const) {
    await dials(line, folder);
    const { detector, imageset, ...rest } = listIn(folder);
    expect({ ...detector[0].panels[0], ...rest }, line).toMatchObject(knownOf(own));
    // A reference has the attenuation of Fiducial's tables, which differ from DIALS's by up to 2%.
    const change = Math.abs(detector[0].panels[0].mu / own.detector[0].panels[0].mu - 1);
    expect(change).toBeLessThanOrEqual(line === withReference ? 0.02 : 0);
    expect(imageset[0].mask).toMatch(/pixels\.mask$/);
    expect(await missIn(folder), line).toBeLessThan(1e-6);
  }
});

it('the parameters also place a detector that the frames describe through a hierarchy, as NXmx does', async () => {
  const { folder } = folderWith(frame, ...ofPoni);
  const elsewhere = ['--poni', textFile('g.poni', poniG({ config, Rot2: 0.3 })), '--shape', shape.join()];
  fiducialJson(['export', ...elsewhere, '--format', 'nxmx', '--out', join(folder, 'nexus')]);
  await dials(withParameters.replace('frames/*.cbf', 'nexus/calibration.nxs'), folder);
  expect(await missIn(folder)).toBeLessThan(1e-6);
});

it('the shapes of dials.generate_mask are read as the pixels of the mask that it pickles', async () => {
  const { folder } = folderWith(frame, ...ofPoni);
  const shapes = textFile(
    'shapes.phil',
    `untrusted { circle = 300 250 25 }
     untrusted {
       panel = 0
       polygon = 10 10 90 23 50 77 31 30
     }
     untrusted.rectangle = 400,420,30,33
     untrusted.pixel = 500,7
    `,
  );
  await dials(`${withParameters} && dials.generate_mask imported.expt ${shapes} output.mask=own.mask`, folder);
  const [pickled, drawn] = await Promise.all(
    [join(folder, 'own.mask'), shapes].map(async (file) => badIn(await gathered(null, { file }, shape))),
  );
  expect(drawn.length).toBeGreaterThan(3000);
  expect(pickled).toEqual(drawn);
});

it.skipIf(!realData)('a real PILATUS 6M frame is imported, shown and indexed', async () => {
  const image = execFileSync('bzip2', ['-dc', real('formats/run2_1_00148.cbf.bz2')], { maxBuffer: 1 << 26 });
  const values = { Distance: 0.3, Poni1: 1310.5 * pixel, Poni2: 1230.1 * pixel, Wavelength: 1.0332e-10 };
  const source = textFile(
    '6m.poni',
    poniG({ Detector: 'Pilatus6M', config: { ...config, orientation: 3 }, ...values }),
  );
  const { folder } = folderWith(image, '--poni', source, '--shape', '2527,2463');
  await dials(withParameters, folder);
  expect(await dials(show, folder)).toMatch(
    /trusted_range: \{0,1.58378e\+06\}[^]*mu: 4\.63[^]*Rotation axis: +\{1,0,0\}/,
  );
  await dials(findSpots, folder);
  const [, indexed] = /model 1 \((\d+) reflections\)(?![^]*model 1)/.exec(await dials(index, folder));
  expect(Number(indexed)).toBeGreaterThan(130);
  // DIALS finds the same cell from the header's own geometry.
  const [{ real_space_a: a, real_space_b: b, real_space_c: c }] = listIn(folder, 'indexed.expt').crystal;
  for (const edge of [a, b, c]) expect(Math.abs(Math.hypot(...edge) - 68)).toBeLessThan(3);
});
