// A job is killed at a known byte of its output, and carried on.
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { faultyDisk } from '../support/faulty-disk.ts';
import { imageFile } from '../support/fixtures.ts';
import { contentsOf } from '../support/folders.ts';
import { differences, figuresOf, jobsOn, unevenSeries } from '../support/long-jobs.ts';
import { scratch } from '../support/paths.ts';

const jobs = jobsOn(unevenSeries());
const codesOf = ({ notices }) => notices.map(({ code }) => code);
const resumedAfter = ({ notices }) =>
  Number(/after (\d+) of/.exec(notices.find(({ code }) => code === 'resumed')?.text)?.[1]);

/** The fault comes so many bytes after a part has been kept. */
function interrupt(words: string[], folder: string, fault = 'SIGKILL', bytes = 20_000) {
  const env = { ...faultyDisk(folder, bytes, fault), FAULT_AFTER: '/journal', FIDUCIAL_PART_FRAMES: '2' };
  const end = fiducial(words, { env });
  expect(fault === 'full' ? end.status : end.signal, end.stderr).toBe(fault === 'full' ? 2 : fault);
  expect(readdirSync(folder).filter((name) => !name.startsWith('.'))).toEqual([]);
  return end;
}

/** The job's words, with the folder of a run that was killed part of the way. */
function killed(job: string[], name = 'out.h5') {
  const folder = scratch();
  const words = [...job, '--out', join(folder, name)];
  interrupt(words, folder);
  return { folder, words, kept: () => join(folder, readdirSync(folder)[0]) };
}

const whole = (job: string[], name = 'out.h5') => fiducialJson([...job, '--out', join(scratch(), name)]);

it.each(['patterns', 'combined', 'moving', 'corrected', 'warped', 'statistics'])(
  'the %s job carries on after SIGKILL with the same bits and figures',
  (name) => {
    const { folder, words } = killed(jobs[name]);
    const [resumed, once] = [fiducialJson([...words, '--resume']), whole(jobs[name])];
    expect(resumedAfter(resumed)).toBeGreaterThan(0);
    expect(differences(once.out, resumed.out)).toEqual([[]]);
    expect(figuresOf(resumed)).toEqual(figuresOf(once));
    expect(readdirSync(folder)).toEqual(['out.h5']);
  },
);

it('a compressed file that is killed again and again is put back each time', () => {
  const { folder, words } = killed(jobs.compressed);
  for (const bytes of [3_000, 31_000]) interrupt([...words, '--resume'], folder, 'SIGKILL', bytes);
  const resumed = fiducialJson([...words, '--resume']);
  expect(resumedAfter(resumed)).toBeGreaterThan(4);
  expect(differences(whole(jobs.compressed).out, resumed.out)).toEqual([[]]);
});

it.each([
  ['combined', '{name}-{index}.xye'],
  ['compressed', '{index}.tif'],
])('the files of the %s job, as %s, carry on too', (name, template) => {
  const job = jobs[name].filter((word) => word !== '--variance' && word !== '--compress');
  const { folder, words } = killed(job, template);
  const [resumed, once] = [fiducialJson([...words, '--resume']), whole(job, template)];
  expect(resumedAfter(resumed)).toBeGreaterThan(0);
  expect(contentsOf(folder)).toEqual(contentsOf(join(once.out, '..')));
  expect(readdirSync(folder)).toHaveLength(once.files.length);
  expect(figuresOf(resumed)).toEqual(figuresOf(once));
});

it.each(['SIGTERM', 'full'])('%s keeps the finished parts and says so, and other jobs leave them alone', (fault) => {
  const folder = scratch();
  const words = [...jobs.corrected, '--out', join(folder, 'out.h5')];
  expect(interrupt(words, folder, fault).stderr).toMatch(/\d+ of 22 frames are done.*--resume/);
  fiducialJson([...jobs.statistics, '--out', join(folder, 'other.h5')]);
  expect(resumedAfter(fiducialJson([...words, '--resume']))).toBeGreaterThan(0);
});

it('the file is written on where it lies, and an entry of its journal that is torn does not count', () => {
  const { words, kept } = killed(jobs.corrected);
  const [journal, output] = ['journal', 'output'].map((name) => join(kept(), name));
  appendFileSync(journal, readFileSync(journal).subarray(0, 100));
  const { ino } = statSync(output);
  const resumed = fiducialJson([...words, '--resume']);
  expect(resumedAfter(resumed)).toBeGreaterThan(0);
  expect(statSync(resumed.out).ino).toBe(ino);
  expect(differences(whole(jobs.corrected).out, resumed.out)).toEqual([[]]);
});

it('parts of other settings, of changed inputs or with lost files are not used', () => {
  const own = unevenSeries();
  const frame = join(own, 'frame_001.edf');
  utimesSync(frame, 1e9, 1e9);
  const changes = {
    'had other settings': () => ['--saturation', '40'],
    'read inputs that have changed': () => {
      writeFileSync(frame, readFileSync(frame).fill(1, 600, 700));
      utimesSync(frame, 1e9, 1e9);
      return [];
    },
    'has lost some of its files': (kept: string) => (rmSync(join(kept, 'output')), []),
  };
  const job = jobsOn(own).corrected;
  const pairs = Object.entries(changes).flatMap(([cause, change]) => {
    const { folder, words, kept } = killed(job);
    const flags = change(kept());
    const again = fiducialJson([...words, ...flags, '--resume']);
    expect(again.warnings.join()).toContain(cause);
    expect([codesOf(again).includes('resumed'), readdirSync(folder)]).toEqual([false, ['out.h5']]);
    return [again.out, whole([...job, ...flags]).out];
  });
  expect(differences(...pairs)).toEqual([[], [], []]);
});

it('without --resume a job starts anew and clears up, and with nothing left --resume just runs', () => {
  const { folder, words } = killed(jobs.corrected);
  expect(codesOf(fiducialJson(words))).not.toContain('resumed');
  expect(readdirSync(folder)).toEqual(['out.h5']);
  expect(codesOf(fiducialJson([...words, '--resume']))).not.toContain('resumed');
});

it('a median cannot be taken in parts, and --resume says so', () => {
  const series = imageFile('uint16', [9, 8, 8], (i) => i % 7);
  const words = [
    'reduce',
    series,
    '--median',
    '--resume',
    '--device',
    'cpu',
    '--json',
    '--out',
    join(scratch(), 'a.h5'),
  ];
  const { stdout } = fiducial(words, { env: { FIDUCIAL_PART_FRAMES: '2' } });
  expect(JSON.parse(stdout).notices).toMatchObject([{ code: 'not-resumed', text: expect.stringMatching(/median/) }]);
});
