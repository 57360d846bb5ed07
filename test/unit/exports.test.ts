import fc from 'fast-check';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { exportResultOf, planExport } from '../../electron/core/exports/export.ts';
import { maskedRectangles } from '../../electron/core/exports/rectangles.ts';
import { readMaskFile } from '../../electron/core/frames/read-mask.ts';
import { parsePoni, readPoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { geometryOf } from '../../electron/model/geometry/poni.ts';
import { wholeFile } from '../../electron/model/input.ts';
import { sentenceOf } from '../../electron/model/notice.ts';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';

it('rectangles cover each masked pixel of a region once, and no other', () => {
  const [rows, columns, region] = [7, 9, { top: 1, left: 2, height: 5, width: 6 }];
  const masks = fc.array(fc.constantFrom(0, 1, 8), { minLength: rows * columns, maxLength: rows * columns });
  const coversExactly = (values: number[]) => {
    const [rectangles] = maskedRectangles(Uint8Array.from(values), columns, [region]).rectangles;
    for (let row = 0; row <= region.height; row++) {
      for (let column = 0; column <= region.width; column++) {
        const covering = rectangles.filter(
          ({ top, left, height, width }) => row >= top && row < top + height && column >= left && column < left + width,
        );
        const isInside = row < region.height && column < region.width;
        const isMasked = isInside && values[(region.top + row) * columns + region.left + column] !== 0;
        expect(covering).toHaveLength(Number(isMasked));
      }
    }
  };
  fc.assert(fc.property(masks, coversExactly), { seed: 1 });
});

describe('before anything is written', () => {
  const { geometry } = parsePoni(poniG(), 'g.poni');
  function preview(format, { geometry: poni = geometry, ...others }) {
    const calibration = { shape: shapeG, geometry: poni && geometryOf(poni), ...others };
    const { lost, notices } = exportResultOf(planExport(calibration, { format }, ''));
    return { lost, warnings: notices.map(sentenceOf) };
  }

  it.each(['nxmx', 'dials', 'xds', 'crystfel'])('%s needs a geometry, and says what is doubtful in one', (format) => {
    expect(() => preview(format, { geometry: null })).toThrow(/needs a geometry/);
    expect(preview(format, {}).warnings.join()).toMatch(
      /geometry is mirrored, which gives the detector its usual hand/,
    );
    const unknown = preview(format, { geometry: { ...geometry, orientation: 2, wavelength: null } }).warnings.join();
    expect(unknown).toMatch(/no wavelength/);
    expect(unknown).not.toMatch(/mirrored/);
  });

  it('counts unmasked pixels that no panel holds', () => {
    const module = {
      top: 0,
      left: 0,
      height: 380,
      width: 512,
      shiftRow: 0,
      shiftColumn: 0,
      rotation: 0,
      shiftNormal: 0,
    };
    const mask = new Uint8Array(384 * 512).fill(1, 383 * 512);
    expect(preview('crystfel', { geometry: { ...geometry, modules: [module] }, mask }).lost).toEqual([
      { what: expect.stringMatching(/^1536 pixels/), maxErrorPixels: 0 },
    ]);
  });

  it('refuses FIT2D a detector that the beam never meets', () => {
    expect(() => preview('fit2d', { geometry: { ...geometry, rot1: 2 } })).toThrow(/direct beam/);
  });
});

describe('export', () => {
  const poni = textFile('g.poni', poniG({ Rot3: 0.01 }));
  const exportG = (format, out, ...args) => [
    'export',
    '--poni',
    poni,
    '--shape',
    '384,512',
    '--format',
    format,
    '--out',
    out,
    ...args,
  ];
  const mask = imageFile('uint8', shapeG, (i) => Number(i === 7));

  it('--dry-run gives the same report and writes nothing', () => {
    const out = join(scratch(), 'new');
    const { status, stdout, stderr } = fiducial(exportG('fit2d', out, '--dry-run', '--json'));
    expect([status, existsSync(out)]).toEqual([0, false]);
    expect(stderr).toContain('Not exported: the rotation about the beam (rot3); 2θ is kept, up to 3.8 px.');
    expect(fiducialJson(exportG('fit2d', out))).toEqual(JSON.parse(stdout));
  });

  it('replaces none of its files if one is in the way, and leaves its own unchanged ones alone', () => {
    const out = scratch();
    textFile('mask.h5', 'mine', out);
    expect(fiducial(exportG('crystfel', out, '--mask', mask)).status).toBe(2);
    expect([readdirSync(out), readFileSync(join(out, 'mask.h5'), 'utf8')]).toEqual([['mask.h5'], 'mine']);
    fiducialJson(exportG('crystfel', out, '--mask', mask, '--overwrite'));
    fiducialJson(exportG('crystfel', out, '--mask', mask));
  });

  it("keeps a folder's name from becoming lines of a file", () => {
    const out = join(scratch(), 'β ; clen = 9\nDistance: 9');
    const { files, warnings } = fiducialJson(exportG('crystfel', out, '--mask', mask));
    expect(readFileSync(files.geometry, 'utf8')).toMatch(/^mask0_file = mask\.h5$/m);
    expect(warnings.join()).toContain('cannot name');
    const flipped = fiducialJson(exportG('pyfai', out, '--overwrite', '--poni-flip-rows', '--any-pyfai')).files;
    const text = readFileSync(flipped.geometry, 'ascii');
    expect(JSON.parse(/^Detector_config: (.*)$/m.exec(text)[1]).filename).toBe(flipped.detector);
    expect(readPoni(flipped.geometry).geometry).toMatchObject({ distance: 0.1, orientation: 2 });
  });

  it.each(['crystfel', 'nxmx'])("gives %s a saved run's mask as it was", async (format) => {
    const frames = imageFile('uint16', shapeG, () => 1);
    const saved = ['--poni', poni, '--mask', mask, '--device', 'cpu', '--save', format];
    fiducialJson(['correct', frames, '--out', join(scratch(), 'x.h5'), ...saved]);
    const { files } = fiducialJson(['export', format, '--format', format, '--out', scratch()]);
    const bitmap = await readMaskFile(wholeFile(files.mask ?? files.geometry), shapeG);
    expect([...bitmap.keys()].filter((at) => bitmap[at])).toEqual([7]);
  });

  it('refuses a flag that the format has no use for', () => {
    const { status, stderr } = fiducial(exportG('xds', scratch(), '--flip-rows'));
    expect([status, stderr]).toEqual([2, expect.stringContaining('--flip-rows is only for --format fit2d')]);
  });
});
