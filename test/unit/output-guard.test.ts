// What a writer may replace, and what it must leave.
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { native } from '../../electron/core/base/native/addon.ts';
import { isOwnOutput } from '../../electron/core/base/files/own-files.ts';
import { partialPath, removeLeftovers } from '../../electron/core/base/files/partial-files.ts';
import { publisher } from '../../electron/core/base/files/publish.ts';
import { readWork } from '../../electron/core/base/files/recipe-file.ts';
import { formatPoni } from '../../electron/core/instrument/files/poni-writer.ts';
import { parsePoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { isOwnSpline } from '../../electron/core/jobs/own-spline.ts';
import { exportFormats } from '../../electron/model/exports.ts';
import { releasedFixtures } from '../released/fixtures.ts';
import { fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { contentsOf } from '../support/folders.ts';
import { scratch } from '../support/paths.ts';
import { pythonCode } from '../support/python.ts';
import { splineFile, wavySpline } from '../support/splines.ts';

const shape = [12, 16];
const home = (process.env.FIDUCIAL_HOME = scratch());
// The engine finds its store as it is loaded.
const { handlers } = await import('../../electron/engine/handlers.ts');

/** A folder of raw files, and a way to run commands in it. */
function bench(cwd = scratch()) {
  const at = (name: string) => join(cwd, name);
  const frames = (name: string, level = 100, count = 3) =>
    imageFile('uint16', [count, ...shape], (i) => level + ((i * 7919) % 13), at(name));
  for (const name of ['scan_1.h5', 'scan_2.h5', 'darks.h5']) frames(name);
  imageFile('uint8', shape, (i) => Number(i === 5), at('bad.h5'));
  textFile('g.poni', poniG({ Poni1: 1e-3, Poni2: 1e-3 }), cwd);
  const run = (line: string, ...more: string[]) =>
    fiducialJson([...line.split(' '), ...more, '--device', 'cpu'], { cwd, env: { FIDUCIAL_HOME: home } });
  /** Status 2, with that message and with no file changed. */
  function refuses(line: string, message: RegExp, folder = cwd) {
    const before = contentsOf(folder);
    expect(() => run(line), line).toThrow(new RegExp(`^Exit status 2: [^]*${message.source}`));
    expect(contentsOf(folder), line).toEqual(before);
  }
  return { cwd, at, frames, run, refuses };
}

describe('a file that Fiducial did not write', () => {
  it('survives a forgotten name, and goes only on request', () => {
    const { run, refuses, at } = bench();
    refuses('reduce --out scan_1.h5 scan_2.h5', /scan_1\.h5: already exists.*--overwrite/);
    for (const name of ['a.tif', 'b.tif'])
      native.writeTiff({ file: at(name), dtype: 'uint8', rows: 2, columns: 2, pixels: new Uint8Array(4) });
    refuses('calibrate --calibrant CeO2 --overwrite --out a.tif b.tif', /a\.tif: this output can be written as \.poni/);
    refuses('warp scan_2.h5 --shift 1,1 --out w.h5 --out-poni g.poni', /g\.poni: already exists/);
    run('reduce --overwrite --out scan_1.h5 scan_2.h5');
    expect(isOwnOutput(at('scan_1.h5'))).toBe(true);
  });

  it('is not lost by appearing while the job runs', async () => {
    const folder = scratch();
    const write = (file: string) => [file, join(folder, 'out')].forEach((each) => fs.writeFileSync(each, each));
    await expect(publisher()([{ path: join(folder, 'out'), write }])).rejects.toMatchObject({ code: 'file-exists' });
    expect(fs.readdirSync(folder)).toEqual(['out']);
  });

  it('is told from one that it wrote by its content', () => {
    const own = formatPoni(parsePoni(poniG(), 'g').geometry, [2, 2]);
    const texts = [own, own + poniG(), poniG(), '1 2\n', 'angle,intensity\n'];
    expect(texts.map((text) => isOwnOutput(textFile('file', text)))).toEqual([true, false, false, false, false]);
    expect(isOwnSpline(splineFile(wavySpline()))).toBe(false);
  });
});

describe("Fiducial's own output", () => {
  it('is replaced with no flag, as an empty file is, and keeps its permissions and its links', () => {
    const { run, at, cwd } = bench();
    for (const name of ['out.h5', 'out.xy', 'out.xye', 'out.csv']) {
      fs.chmodSync(textFile(name, '', cwd), 0o640);
      fs.symlinkSync(name, at(`link-${name}`));
      const written = [10, 20].map((bins) => {
        run(`integrate scan_1.h5 --poni g.poni --frames 0:1 --bins ${bins} --out link-${name}`);
        return contentsOf(cwd)[name];
      });
      expect(written[1]).not.toBe(written[0]);
      expect([fs.statSync(at(name)).mode & 0o777, fs.readlinkSync(at(`link-${name}`))]).toEqual([0o640, name]);
    }
  });

  it('survives a forgotten name where it is one of the series', () => {
    const { run, refuses } = bench();
    for (const n of [0, 1, 2]) run(`reduce scan_1.h5 --partial --frames ${n}:${n + 1} --out part-${n}.h5`);
    refuses('merge --out part-0.h5 part-1.h5 part-2.h5', /part-0\.h5: .*named like the input files/);
    refuses('merge --overwrite --out part-1.h5 part-0.h5 part-1.h5', /part-1\.h5: is an input/);
  });

  it('is known from release 0.1.0 too, and its raw files are not', () => {
    const { data, files } = releasedFixtures({ relink: false });
    const own = [data, files].flatMap((folder) =>
      fs.readdirSync(folder).filter((name) => [isOwnOutput, isOwnSpline].some((is) => is(join(folder, name)))),
    );
    expect(own).toEqual([
      ...[
        'holes.spline',
        'maps.h5',
        'modules.detector.h5',
        'modules.poni',
        'pedestals.h5',
        'rings.poni',
        'transfer.h5',
      ],
      ...['corrected-partial-0-2.h5', 'partial-0-2.h5', 'partial-2-6.h5'],
    ]);
  });
});

describe('an input', () => {
  it('is never replaced, under any name and with any flag', () => {
    const { run, refuses, at, cwd } = bench();
    run('maps --darks darks.h5 --out maps.h5');
    fs.symlinkSync('scan_1.h5', at('soft.h5'));
    fs.linkSync(at('scan_1.h5'), at('hard.h5'));
    textFile('lines.D', '3.1\n2.7\n', cwd);
    splineFile(wavySpline([12, 16]), cwd);
    const off = { enabled: false, file: 'darks.h5' };
    textFile('r.json', JSON.stringify({ version: 1, series: { files: ['scan_1.h5'] }, dark: off }), cwd);
    const link = `import h5py; h5py.File('${at('master.h5')}', 'w')['entry/data/data_000001'] = h5py.ExternalLink('scan_1.h5', '/entry/data/data')`;
    pythonCode(link);
    for (const line of [
      ...['scan_1.h5', 'soft.h5', 'hard.h5'].map((out) => `correct scan_1.h5 --out ${out}`),
      'correct master.h5 --out scan_1.h5',
      'correct --recipe r.json --out r.json',
      'correct --recipe r.json --out darks.h5',
      'correct scan_1.h5 --dark maps.h5 --out maps.h5',
      'correct scan_1.h5 --dark maps.h5 --out darks.h5',
      'correct scan_1.h5 --mask bad.h5 --out bad.h5',
      'calibrate scan_1.h5 --calibrant CeO2 --poni g.poni --out g.poni',
      'calibrate scan_1.h5 --calibrant lines.D --out lines.D',
      'distortion scan_1.h5 --spline made.spline --out made.spline',
      'warp scan_1.h5 --poni g.poni --project --out w.h5 --out-poni g.poni',
    ])
      refuses(`${line} --overwrite`, /is an input/);
    run('correct scan_1.h5 --mask bad.h5 --out c.h5 --save guarded');
    for (const line of ['rerun guarded', 'diff guarded guarded'])
      refuses(`runs ${line} --out scan_1.h5 --overwrite`, /is an input/);
  });

  it('is not replaced by an export, even one that Fiducial wrote', () => {
    const { run, refuses } = bench();
    const exporting = 'export --poni g.poni --shape 12,16 --format pyfai --out . --overwrite';
    run(`${exporting} --image-format edf --dark darks.h5 --mask bad.h5`);
    refuses(`${exporting} --image-format edf --dark dark.edf --mask bad.h5`, /dark\.edf: is an input/);
    refuses(`${exporting} --mask mask.edf`, /mask\.edf would stay/);
  });

  it("is not replaced by any of the window's saves", async () => {
    const { run, at, cwd } = bench();
    run('correct scan_1.h5 --mask bad.h5 --out c.h5 --save windowed');
    const recipe = { version: 1, series: { files: ['scan_1.h5'] }, maps: { darks: { files: ['darks.h5'] } } };
    const opened = readWork(textFile('recipe.json', JSON.stringify(recipe), cwd));
    const { result } = await handlers.deriveMaps({ work: opened, devices: ['cpu'], job: 'maps' }, {});
    const work = {
      recipe: readWork(textFile('r.json', JSON.stringify({ ...recipe, maps: undefined }), cwd)).recipe,
      results: [result],
    };
    const open = { work, files: [at('recipe.json')] };
    const ids = [run('runs show windowed').id];
    for (const ending of ['png', 'fiducial', 'pdf']) fs.symlinkSync('darks.h5', at(`link.${ending}`));
    const before = contentsOf(cwd);
    for (const save of [
      () => handlers.writeMaps({ work, job: 'maps', file: at('darks.h5') }, {}),
      () => handlers.writeCorrected({ work, devices: ['cpu'], file: at('darks.h5') }, {}),
      () => handlers.writeBytes({ open, file: at('link.png'), format: 'png', bytes: new Uint8Array(1) }, {}),
      () => handlers.writeBundle({ open, ids, file: at('link.fiducial') }, {}),
      () => handlers.writeReport({ open, id: ids[0], file: at('link.pdf') }, {}),
      () =>
        handlers.writeExport(
          { open, source: { work }, settings: { format: 'pyfai' }, allowed: [], directory: cwd, overwrite: true },
          {},
        ),
    ])
      await expect(save()).rejects.toThrow(/is an input/);
    expect(contentsOf(cwd)).toEqual(before);
  });
});

describe("an output's place", () => {
  it('is checked before a frame is read', () => {
    const { refuses, cwd } = bench();
    textFile('broken.h5', 'no frames', cwd);
    refuses('reduce broken.h5 --out absent/out.h5', /there is no folder/);
    refuses('reduce broken.h5 --out /proc/out.h5', /cannot be written/);
    refuses('reduce broken.h5 --out .', /not a plain file/);
    refuses('warp broken.h5 --out same --out-poni same', /named for two outputs/);
  });

  it('has no ending of another format', () => {
    const { run, refuses } = bench();
    refuses(
      'integrate scan_1.h5 --poni g.poni --out p.xrdml',
      /written as \.h5, \.xy, \.xye, .* or \.fxye, but not as \.xrdml/,
    );
    for (const name of ['c.cbf', 'c.NPY', 'c.h5.gz', 'c.xy'])
      refuses(`correct scan_1.h5 --out ${name}`, /written as \.h5, \.tif or \.edf/);
    refuses('calibrate scan_1.h5 --calibrant auto --out c.tif', /written as \.poni/);
    run('correct scan_1.h5 --out part.003 --save endings');
    for (const line of ['report endings', 'bundle endings', 'reopen endings'])
      refuses(`runs ${line} --out x.h5`, /but not as \.h5/);
  });
});

describe('an export folder', () => {
  const exporting = 'export --poni g.poni --shape 12,16 --mask bad.h5 --out folder';

  it("holds one export after any other, and all of the user's files", () => {
    const { run, refuses, at } = bench();
    fs.mkdirSync(at('folder'));
    const mine = ['flat.tif', 'notes.txt'].map((name) => textFile(name, 'mine', at('folder')));
    run(`${exporting} --format pyfai --dark darks.h5`);
    refuses(`${exporting} --format xds`, /dark\.tif: belongs to the earlier output.*--overwrite/, at('folder'));
    for (const format of ['pyfai --image-format npy', ...exportFormats.filter((each) => each !== 'jungfrau')]) {
      const { files } = run(`${exporting} --overwrite --format ${format}`);
      const expected = [...Object.values<string>(files), ...mine].map((file) => basename(file));
      expect(fs.readdirSync(at('folder')).sort(), format).toEqual(expected.sort());
    }
  });

  it('is refused where a file of the earlier export was edited, or is not known to be ours', () => {
    const { run, refuses, at } = bench();
    fs.appendFileSync(run(`${exporting} --format xds`).files.geometry, 'DETECTOR= PILATUS\n');
    refuses(`${exporting} --format pyfai --overwrite`, /XDS\.INP would stay/, at('folder'));
    fs.rmSync(at('folder'), { recursive: true });
    run(`${exporting} --format pyfai --dark darks.h5`);
    fs.rmSync(join(home, 'exports'), { recursive: true });
    refuses(`${exporting} --format pyfai --overwrite`, /dark\.tif would stay/, at('folder'));
  });
});

it("leftovers go, but neither a live job's nor those that another machine may still be writing", () => {
  const folder = scratch();
  const live = basename(partialPath(join(folder, 'out.h5')));
  // No process has a number above 2^22.
  const dead = live.replace(`-${process.pid}-`, '-99999999-');
  const remote = dead.replace(/fiducial-\w+/, 'fiducial-000000000000');
  for (const name of [live, dead, remote, '.mine.partial']) textFile(name, 'x', folder);
  removeLeftovers(folder);
  expect(fs.readdirSync(folder).sort()).toEqual([live, remote, '.mine.partial'].sort());
  const nextMonth = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 30 * 24 * 3600_000);
  removeLeftovers(folder);
  nextMonth.mockRestore();
  expect(fs.readdirSync(folder).sort()).toEqual([live, '.mine.partial'].sort());
});

it('a name with line breaks stays within a comment or a string in every text that is written', () => {
  const hostile = 'x\nINJECTED: 1\rINJECTED= 2';
  const { data } = releasedFixtures({ relink: false });
  const [inputs, out] = [join(scratch(), hostile), join(scratch(), hostile)];
  for (const folder of [inputs, out]) fs.mkdirSync(folder);
  const copy = (name: string) => (
    fs.copyFileSync(join(data, name), join(inputs, hostile + name)),
    join(inputs, hostile + name)
  );
  const spacings = [1, 2, 3, 4, 5, 6, 8, 9, 10].map((sum) => 4.15683 / Math.sqrt(sum));
  const lines = textFile(`${hostile}.D`, spacings.join('\n'), inputs);
  const { run } = bench();
  const [rings, poni] = [copy('rings.h5'), join(out, 'fit.poni')];
  run(
    'calibrate --save hostile --pixel-size 200 --wavelength 0.5',
    rings,
    '--dark',
    copy('maps.h5'),
    '--calibrant',
    lines,
    '--out',
    poni,
  );
  run('integrate --frames 0:1', rings, '--poni', poni, '--out', join(out, 'pattern.xye'));
  // The branch's geometry is carried over, so its exports name the first frames in their comments.
  run('runs branch hostile', copy('sample.h5'), '--mask', copy('mask.h5'), '--save', hostile.slice(0, 13));
  const texts = ['fit.poni', 'pattern.xye'].map((name) => join(out, name));
  for (const format of ['pyfai', 'dioptas', 'dials', 'xds', 'crystfel', 'fit2d']) {
    const { files } = run(`export --format ${format}`, hostile.slice(0, 13), '--out', join(out, format));
    texts.push(...Object.values<string>(files).filter((file) => /\.(poni|phil|INP|geom|txt)$/.test(file)));
  }
  for (const file of texts) {
    const holding = fs
      .readFileSync(file, 'utf8')
      .split(/[\n\r]/)
      .filter((line) => line.includes('INJECTED'));
    expect(holding, basename(file)).not.toEqual([]);
    expect(
      holding.filter((line) => !/^[#!;] /.test(line)),
      basename(file),
    ).toEqual([]);
  }
});
