import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { siteCalibrantNamed } from '../../electron/core/site/site-calibrants.ts';
import { readSite, siteOffer } from '../../electron/core/site/site-file.ts';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { textFile, withCrashingDriver, withoutOpencl } from '../support/fixtures.ts';
import { root, scratch } from '../support/paths.ts';
import { smallInputs } from '../support/runs.ts';
import { powderFile } from '../support/scenes.ts';

const siteFrom = (text: string) => readSite(textFile('site.yaml', text));

describe('the site file', () => {
  const [, example] = /```yaml\n(.*?)```/s.exec(readFileSync(join(root, 'docs/site.md'), 'utf8'));

  it("reads the manual's example, also as Windows saves it", () => {
    const site = siteFrom(example);
    expect(site.store).toBe('/data/beamline/fiducial');
    expect(siteOffer(site).detectors).toEqual([
      { name: 'Hutch B panel', shape: [2048, 2048], module: [2048, 2048], gap: [0, 0], pixelSize: 2e-4 },
      { name: 'Quad prototype', shape: [522, 516], module: [256, 256], gap: [10, 4], pixelSize: 5.5e-5 },
    ]);
    const { lines } = siteCalibrantNamed('ceria LOT 7', site) as { lines: { spacing: number }[] };
    expect(lines[0].spacing).toBeCloseTo(5.41153 / Math.sqrt(3), 12);
    expect(siteOffer(siteFrom(`\ufeff${example.replaceAll('\n', '\r\n')}`))).toEqual(siteOffer(site));
    expect(siteOffer(siteFrom('# Nothing yet\ndetectors:\n'))).toEqual({ exports: [], detectors: [], calibrants: [] });
  });

  it('takes keys and choices in any case, numbers in quotes, and yes and no', () => {
    const typed = example.replace(/\b(store|exports|format|pyfai|edf|shape|cell)\b/g, (word) => word.toUpperCase());
    const { file, ...site } = siteFrom(
      typed.replace('pixelSize', 'Pixel size').replace('pixelSize: 55', 'pixel_size: "55"'),
    );
    expect(siteFrom(example)).toEqual({ ...site, file: expect.not.stringContaining(file) });
    expect(siteFrom('exports: [{format: XDS, mirror: No}, {format: dials, mirror: yes}]').exports).toEqual([
      { format: 'xds', mirror: false },
      { format: 'dials', mirror: true },
    ]);
  });

  const detector = (keys: string, name = 'Ours') => `detectors:\n  ${name}:\n    shape: [4, 6]\n    ${keys}`;
  it.each([
    ['stor: /data', 'line 1: stor: is not known, or is there twice. The keys here are store, exports'],
    ['store: data', "line 1: store: must be a folder's whole path"],
    ['store: /a\nstore: /b', 'line 2: "store: /b" is not valid YAML here'],
    ['just words', 'line 1: the site file: must have keys'],
    ['exports:\n- format: pyfai\n- Format: pifai', 'line 3: exports.format: must be one of pyfai, dioptas'],
    ['exports:\n- format: pyfai\n  mirror: true', 'line 3: exports.mirror: is only for nxmx'],
    ['exports:\n- format: xds\n- format: xds', 'line 3: exports.format: names xds a second time'],
    [detector('pixelSize: 75\n    pixelsize: 55'), 'line 5: detectors.Ours.pixelsize: is not known, or is there twice'],
    [detector('pixelSize: 0.075'), 'line 4: detectors.Ours.pixelSize: must be a number of micrometres'],
    [detector('module: [4, 6]'), 'line 2: detectors.Ours.pixelSize: is missing'],
    [detector('pixelSize: 75\n    module: [3, 3]'), 'line 5: detectors.Ours.module: modules of 3 × 3'],
    [detector('pixelSize: 75', 'Pilatus 1M'), 'line 2: detectors.Pilatus 1M: is a name that Fiducial already uses'],
    ['calibrants:\n  Ours: {spacings: [3,1244, 2,7058]}', 'line 2: [3,1244, 2,7058] seems to have decimal commas'],
    ['calibrants:\n  ceo2: {spacings: [3]}', 'line 2: calibrants.ceo2: is a name that Fiducial already uses'],
    ['calibrants:\n  Ours: {cell: [4, 4, 4, 90, 90, 90]}', 'line 2: calibrants.Ours.symmetry: is missing'],
    ['calibrants:\n  Ours: {file: a.D, spacings: [3]}', 'line 2: calibrants.Ours: must have exactly one of'],
  ])('names the file, the line and the key of a fault: %j', (text, message) => {
    expect(() => siteFrom(text)).toThrow(`site.yaml, ${message}`);
  });

  it("names the site's detectors where the one that is asked for is unknown", () => {
    const env = { FIDUCIAL_SITE_FILE: textFile('site.yaml', detector('pixelSize: 75')) };
    const { stderr } = fiducial(['info', smallInputs().frames, '--detector', 'Theirs'], { env });
    expect(stderr).toContain(`has a detector "Theirs". This site's are "Ours".`);
  });

  it("finds a calibrant's file beside it, and names the key where that is gone", () => {
    const folder = scratch();
    const site = readSite(textFile('site.yaml', 'calibrants:\n  Ours: {file: ours.D}', folder));
    expect(() => siteCalibrantNamed('Ours', site)).toThrow(/site.yaml: calibrants.Ours: .*ours.D: cannot be read/);
    textFile('ours.D', '2\n3\n', folder);
    expect(siteCalibrantNamed('Ours', site)).toMatchObject({ name: 'Ours', lines: [{ spacing: 3 }, { spacing: 2 }] });
  });

  it('leaves a run as it was when the detector and the calibrant that it took are changed or gone', () => {
    const text = (pixel: number, edge: number) => `
      exports: [{format: pyfai, imageFormat: edf}]
      detectors: {Ours: {shape: [384, 512], pixelSize: ${pixel}, module: [190, 512], gap: [4, 0]}}
      calibrants: {Lot 7: {cell: [${edge}, ${edge}, ${edge}, 90, 90, 90], symmetry: F}}`;
    const file = textFile('site.yaml', text(200, 5.4116));
    const options = { cwd: scratch(), env: { FIDUCIAL_HOME: scratch(), FIDUCIAL_SITE_FILE: file } };
    const json = (...words: string[]) => fiducialJson(words, options);
    const flags = ['--detector', 'ours', '--calibrant', 'lot 7', '--wavelength', '0.5', '--device', 'cpu'];
    expect(json('calibrate', powderFile(), ...flags, '--out', 'a.poni', '--save', 'first').calibrant).toBe('Lot 7');
    const other = fiducial(['reduce', smallInputs().frames, '--detector', 'Ours', '--out', 'a.h5'], options);
    expect(other.stderr).toContain('has 4 × 6 pixels, but the Ours has 384 × 512');

    writeFileSync(file, text(100, 5.5));
    expect(json('runs', 'rerun', 'first', '--device', 'cpu').differences).toEqual([]);
    const usual = json('export', 'first', '--out', 'usual');
    expect(basename(usual.files.mask)).toBe('mask.edf');
    expect(usual.notices).toContainEqual(
      expect.objectContaining({ code: 'site-default', text: `${file}: sets --format pyfai --image-format edf.` }),
    );
    expect(basename(json('export', 'first', '--image-format', 'npy', '--out', 'own').files.mask)).toBe('mask.npy');

    rmSync(file);
    expect(fiducial(['runs', 'list'], options)).toMatchObject({ status: 2, stderr: expect.stringContaining(file) });
    options.env.FIDUCIAL_SITE_FILE = '';
    const { files } = json('export', 'first', '--format', 'dials', '--panels', 'modules', '--out', 'dials');
    const { panels } = JSON.parse(readFileSync(files.geometry, 'utf8')).detector[0];
    expect(panels).toMatchObject([0, 1].map(() => ({ image_size: [512, 190], pixel_size: [0.2, 0.2] })));
  });
});

describe('doctor', () => {
  function examined(env) {
    const { status, stdout } = fiducial(['doctor', '--json'], { env: { FIDUCIAL_SITE_FILE: '', ...env } });
    // Whether an ordinary user has a sandbox is the machine's affair.
    const { checks, faults } = JSON.parse(stdout);
    expect(status).toBe(faults > 0 ? 2 : 0);
    expect(new Set(checks.map(({ topic }) => topic))).toEqual(
      new Set(['devices', 'drivers', 'sandbox', 'store', 'site']),
    );
    return checks.filter(({ state, topic }) => state === 'fault' && topic !== 'sandbox');
  }

  it('finds no fault in a new account on a machine without OpenCL', () => {
    expect(examined({ ...withoutOpencl(), FIDUCIAL_HOME: join(scratch(), 'new') })).toEqual([]);
  });

  it('names a driver that crashes, a damaged store and a calibrant that is gone, each with advice', () => {
    const home = scratch();
    textFile('runs.sqlite', 'not a database', home);
    const site = textFile('site.yaml', 'calibrants: {Ours: {file: gone.cif}}');
    const faults = examined({ ...withCrashingDriver(), FIDUCIAL_HOME: home, FIDUCIAL_SITE_FILE: site });
    expect(faults).toEqual(
      Object.entries({ drivers: 'mock.icd crashed', store: 'is damaged', site: 'calibrants.Ours' }).map(
        ([topic, words]) => ({
          topic,
          state: 'fault',
          text: expect.stringContaining(words),
          advice: expect.any(String),
        }),
      ),
    );
  });

  it('goes on despite a fault in the site file', () => {
    const faults = examined({ ...withoutOpencl(), FIDUCIAL_SITE_FILE: textFile('site.yaml', 'stor: /data') });
    expect(faults).toMatchObject([{ topic: 'site', text: expect.stringContaining('line 1: stor') }]);
  });
});
