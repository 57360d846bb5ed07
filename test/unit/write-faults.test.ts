// Every command that writes meets a full disk and signals at seeded points, and leaves the earlier files as they were.
// By default twelve meet one fault each. FIDUCIAL_FAULT_ROUNDS=N gives all of them all four, and signals by the clock, N times.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { exportFormats } from '../../electron/model/exports.ts';
import { releasedFixtures } from '../released/fixtures.ts';
import { command, fiducialJson } from '../support/cli.ts';
import { faultyDisk } from '../support/faulty-disk.ts';
import { imageFile } from '../support/fixtures.ts';
import { contentsOf } from '../support/folders.ts';
import { scratch } from '../support/paths.ts';
import { seededRandom } from '../support/powder.ts';

const rounds = Number(process.env.FIDUCIAL_FAULT_ROUNDS ?? 0);
const signals = ['SIGINT', 'SIGTERM', 'SIGKILL'] as const;
const faults = ['full', ...signals] as const;

const calibration = '--poni rings.poni --shape 96,112 --mask maps.h5 --dark maps.h5 --flat maps.h5';
const levels = [1, 2, 3, 4, 5, 6].map((level) => `level-${level}.h5`).join(' ');
/** Each writes into the folder `@`. */
const commands: Record<string, string> = {
  warp: 'warp sample.h5 --poni rings.poni --project --out @/out.h5 --out-poni @/out.poni',
  reduce: 'reduce sample.h5 --out @/out.h5',
  'reduce --partial': 'reduce sample.h5 --partial --out @/out.h5',
  correct: 'correct sample.h5 --variance --out @/out.h5',
  merge: 'merge ../files/partial-0-2.h5 ../files/partial-2-6.h5 --out @/out.h5',
  maps: 'maps --darks darks.h5 --flats flats.h5 --out @/out.h5',
  'dark-current': 'dark-current dark-1s.h5 dark-4s.h5 dark-9s.h5 --out @/out.h5',
  transfer: `transfer --darks level-darks.h5 --flats ${levels} --out @/out.h5`,
  pedestals: 'pedestals --g0 g0.h5 --g1 g1.h5 --g2 g2.h5 --out @/out.h5',
  calibrate: 'calibrate rings.h5 --calibrant LaB6 --dark maps.h5 --poni rings.poni --out @/out.poni',
  integrate: 'integrate sample.h5 --poni rings.poni --bins 40 --out @/out.h5',
  'integrate to text': 'integrate sample.h5 --poni rings.poni --frames 0:1 --bins 40 --out @/out.xye',
  distortion: 'distortion holes.h5 --pixel-size 200 --out @/out.spline',
  'beam-path': 'beam-path sample.h5 --poni rings.poni --gas air --out @/out.h5',
  demo: 'demo --out @',
  'runs bundle': 'runs bundle 1 --out @/out.fiducial',
  'runs report': 'runs report 1 --out @/out.pdf',
  'runs reopen': 'runs reopen 1 --out @/out.json',
  'runs diff': 'runs diff 1 1 --out @/out.h5',
  'runs rerun': 'runs rerun 1 --out @/out.h5',
  ...Object.fromEntries(
    exportFormats.map((format) => [`export ${format}`, `export ${calibration} --format ${format} --out @`]),
  ),
  'export jungfrau': 'export --pedestals pedestals.h5 --shape 24,32 --format jungfrau --out @',
};

/** One for each way of writing. */
const shortRun = [
  ...['warp', 'reduce', 'calibrate', 'correct', 'export pyfai', 'integrate to text'],
  ...['runs bundle', 'export nxmx', 'maps', 'runs rerun', 'export dials', 'integrate'],
];

const home = scratch();
let cwd: string;

const json = (words: string[]) => fiducialJson([...words, '--device', 'cpu'], { cwd, env: { FIDUCIAL_HOME: home } });
const wordsOf = (line: string, folder: string) => line.split(' ').map((word) => word.replace('@', folder));

beforeAll(() => {
  cwd = releasedFixtures({ relink: false }).data;
  json(wordsOf('correct sample.h5 --dark maps.h5 --poni rings.poni --out @/out.h5 --save first', scratch()));
});

/** The fault comes when `bytes` have been written below `folder`. */
function runFaulty(words: string[], fault: string, folder: string, bytes: number, stdout: 'pipe' | number = 'pipe') {
  const env = faultyDisk(folder, bytes, fault);
  return spawnSync('sh', [command, ...words, '--device', 'cpu'], {
    ...{ cwd, encoding: 'utf8', stdio: ['ignore', stdout, 'pipe'] },
    env: { ...process.env, FIDUCIAL_HOME: home, ...env },
  });
}

function expectEnd({ status, signal, stderr }, fault: string, where: string) {
  if (fault !== 'full') expect([status, signal], `${where}: ${stderr}`).toEqual([null, fault]);
  else expect([status, stderr], where).toEqual([2, expect.stringMatching(/^error: .*(no space left|disk is full)/im)]);
}

const visible = (contents) => Object.fromEntries(Object.entries(contents).filter(([name]) => !name.startsWith('.')));

it.each((rounds ? Object.keys(commands) : shortRun).map((name, index) => [name, index] as const))(
  '%s leaves the earlier files and no litter',
  async (name, index) => {
    const folder = scratch();
    const words = [...wordsOf(commands[name], folder), '--overwrite'];
    const random = seededRandom(index);
    json(words);
    const sizes = Object.fromEntries(readdirSync(folder).map((file) => [file, statSync(join(folder, file)).size]));
    const files = Object.keys(sizes);
    const total = Object.values(sizes).reduce((a, b) => a + b);
    const plant = () => files.forEach((file) => writeFileSync(join(folder, file), `an earlier ${file}`));
    plant();
    const earlier = contentsOf(folder);

    for (const fault of rounds ? Array(rounds).fill(faults).flat() : [faults[index % faults.length]]) {
      const bytes = Math.floor(random.uniform(0, total));
      const where = `${fault} after ${bytes} bytes`;
      const end = runFaulty(words, fault, folder, bytes);
      // An HDF5 file has small holes, so its last few thousand bytes may never come.
      if (end.status === 0 && bytes > total - 4096 && files.some((file) => /\.(h5|nxs)$/.test(file))) {
        plant();
        continue;
      }
      expectEnd(end, fault, where);
      if (fault === 'SIGKILL') {
        expect(visible(contentsOf(folder)), where).toEqual(earlier);
        expect(readdirSync(folder).length, where).toBeGreaterThan(files.length);
        json(words);
        plant();
      }
      expect(contentsOf(folder), where).toEqual(earlier);
    }

    // By the clock a signal may come at any stage, or too late. Then every file is the new one, and whole.
    for (const signal of Array(rounds).fill(signals).flat()) {
      const env = { ...process.env, FIDUCIAL_HOME: home };
      const child = spawn('sh', [command, ...words, '--device', 'cpu'], { cwd, env, stdio: 'ignore' });
      const timer = setTimeout(() => child.kill(signal), random.logUniform(200, 2000));
      expect([
        [0, null],
        [null, signal],
      ]).toContainEqual(await once(child, 'exit'));
      clearTimeout(timer);
      const now = contentsOf(folder);
      expect(Object.keys(signal === 'SIGKILL' ? visible(now) : now), signal).toEqual(files);
      const replaced = files.filter((file) => now[file] !== earlier[file]);
      expect([[], files], signal).toContainEqual(replaced);
      // A report holds its date, and so differs by a few bytes.
      for (const file of replaced) expect(Math.abs(statSync(join(folder, file)).size - sizes[file])).toBeLessThan(16);
      if (signal === 'SIGKILL') json(words);
      plant();
    }
  },
  180_000 * (1 + rounds),
);

it('a disk that fills at the last byte of a PONI leaves the warped frames beside it as they were too', () => {
  const folder = scratch();
  const words = wordsOf(commands.warp, folder);
  json(words);
  const earlier = contentsOf(folder);
  expectEnd(
    runFaulty(
      [...words, '--frames', '0:1'],
      'full',
      join(folder, '.out.poni'),
      statSync(join(folder, 'out.poni')).size - 1,
    ),
    'full',
    'warp',
  );
  expect(contentsOf(folder)).toEqual(earlier);
});

it.each(['correct', 'warp --shift 1,1'])('%s of many small frames onto a full disk ends with a message', (job) => {
  const [frames, folder] = [imageFile('uint16', [2000, 32, 32], (i) => i % 100, undefined, true), scratch()];
  expectEnd(
    runFaulty([...job.split(' '), frames, '--out', join(folder, 'out.h5')], 'full', folder, 1 << 20),
    'full',
    job,
  );
  expect(readdirSync(folder)).toEqual([]);
});

it('an export that fails takes away the folders that it made', () => {
  const folder = scratch();
  expectEnd(runFaulty(wordsOf(commands['export pyfai'], join(folder, 'a/b')), 'full', folder, 2000), 'full', 'export');
  expect(readdirSync(folder)).toEqual([]);
});

it(
  'the store stays sound, and a later save clears up',
  () => {
    const random = seededRandom(1000);
    for (const fault of rounds ? Array(rounds).fill(faults).flat() : ['SIGKILL']) {
      const out = join(scratch(), 'out.h5');
      const dark = imageFile('float32', [96, 112], () => random.uniform());
      const words = ['correct', 'sample.h5', '--dark', dark, '--out', out, '--save', 'later'];
      const bytes = Math.floor(random.uniform(0, 96 * 112 * 4));
      expectEnd(runFaulty(words, fault, home, bytes), fault, `${fault} after ${bytes} bytes`);
      if (fault === 'SIGKILL') json(words);
      expect([json(['runs', 'verify']).sound, readdirSync(join(home, 'staging'))]).toEqual([true, []]);
      rmSync(out);
    }
  },
  180_000 * (1 + rounds),
);

it('standard output that is cut short, or takes nothing, gives status 2', () => {
  const folder = scratch();
  for (const file of [join(folder, 'log'), '/dev/full']) {
    const descriptor = openSync(file, 'w');
    expectEnd(runFaulty(['info', 'sample.h5', '--json'], 'full', folder, 50, descriptor), 'full', file);
    closeSync(descriptor);
  }
});
