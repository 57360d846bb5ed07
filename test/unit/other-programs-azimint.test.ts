import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { badIn, gathered } from '../support/exchange.ts';
import { imageFile, shapeG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';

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
