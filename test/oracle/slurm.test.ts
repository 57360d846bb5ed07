// Jobs on a real Slurm, which these tests start on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { sbatchWords } from '../../electron/core/cluster/words.ts';
import { command, fiducialJson } from '../support/cli.ts';
import { faultyDisk } from '../support/faulty-disk.ts';
import { differences, figuresOf, jobsOn, unevenSeries } from '../support/long-jobs.ts';
import { scratch } from '../support/paths.ts';
import { startSlurm, until } from '../support/slurm.ts';

function folderNamed(name: string) {
  const folder = join(scratch(), name);
  mkdirSync(folder);
  return folder;
}

const awkward = `it's a "50%j" $(touch ran) \`x\`;\n#SBATCH --hold`;
const jobs = jobsOn(unevenSeries(folderNamed(awkward)));
const FIDUCIAL_HOME = scratch();
const alone = (words: string[]) =>
  fiducialJson([...words, '--out', join(scratch(), 'out.h5')], { env: { FIDUCIAL_HOME } });

let slurm: Awaited<ReturnType<typeof startSlurm>>;
beforeAll(async () => void (slurm = await startSlurm()));
afterAll(() => slurm?.stop());

function start(words: string[], env = {}) {
  const cwd = scratch();
  const child = spawn('sh', [command, ...words, '--json'], {
    cwd,
    env: { ...process.env, FIDUCIAL_HOME, ...slurm.env, ...env },
  });
  const said = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) child[stream].on('data', (text) => (said[stream] += text));
  const ended = once(child, 'close').then(([status, signal]) => ({ ...said, status, signal, left: readdirSync(cwd) }));
  return { child, said, ended };
}

async function succeeds(words: string[], env = {}) {
  const { status, stdout, stderr, left } = await start(words, env).ended;
  expect([status, left], stderr).toEqual([0, []]);
  return JSON.parse(stdout);
}

const tasksOf = (job: number) =>
  slurm.ask('squeue', '-h', '--array', '--states=all', `--jobs=${job}`, '--format=%K %T').trim().split('\n').sort();

describe.concurrent('on a cluster', () => {
  it.each([
    ['combined', awkward],
    ['moving', 'back\\slash'],
    ['statistics', 'plain'],
  ])('the %s job gives the bits and the figures of one process', async (name, folder) => {
    const out = join(folderNamed(folder), `${folder}.h5`);
    const shared = await succeeds([...jobs[name], '--slurm', '2', '--sbatch', `--comment "a b'c" -t 9`, '--out', out]);
    const once = alone(jobs[name]);
    expect(differences(once.out, out)).toEqual([[]]);
    expect(figuresOf(shared)).toEqual(figuresOf(once));
    expect(tasksOf(shared.slurm.job)).toEqual(['0 COMPLETED', '1 COMPLETED']);
    expect(slurm.ask('squeue', '-h', '--states=all', `--jobs=${shared.slurm.merge}`, '--format=%k %l')).toBe(
      "a b'c 9:00\n",
    );
    expect(readdirSync(dirname(out))).toEqual([`${folder}.h5`]);
  });

  it.each([
    ['{name}-{sector}.xye', [...jobs.combined, '--sector', '0,90', '--sector', '90,180']],
    ['{index}.edf', jobs.corrected.filter((word) => word !== '--flags')],
  ])('the files %s are those of one process', async (name, words) => {
    const [there, here] = [join(scratch(), 'new'), scratch()];
    const shared = await succeeds([...words, '--slurm', '2', '--out', join(there, name)]);
    const once = fiducialJson([...words, '--out', join(here, name)], { env: { FIDUCIAL_HOME } });
    const contentsOf = (folder) =>
      readdirSync(folder).map((file) => [file, readFileSync(join(folder, file), 'latin1')]);
    expect(contentsOf(there)).toEqual(contentsOf(here));
    expect(figuresOf(shared)).toEqual(figuresOf(once));
  });

  it('a killed task is named, --resume repeats only that one, and the saved run is that of one process', async () => {
    const out = join(scratch(), 'out.h5');
    const words = [...jobs.corrected, '--slurm', '3', '--out', out, '--save', 'shared'];
    const killing = faultyDisk(join(dirname(out), '.out.h5.slurm/.1.h5'), 50_000, 'SIGKILL');
    const { status, stderr } = await start(words, killing).ended;
    expect([status, existsSync(out)]).toEqual([2, false]);
    expect(stderr).toMatch(/error: Task 1, of frames 9 to 15, ended without a result \(FAILED\).*--resume/s);

    const resumed = await succeeds([...words, '--resume']);
    expect([resumed.slurm.tasks, tasksOf(resumed.slurm.job)]).toEqual([1, ['1 COMPLETED']]);
    const once = alone([...jobs.corrected, '--save', 'alone']);
    expect(differences(once.out, out)).toEqual([[]]);
    expect(figuresOf(resumed)).toEqual(figuresOf(once));
    const runs = [resumed, once].map(({ run }) => String(run.id));
    expect(fiducialJson(['runs', 'diff', ...runs], { env: { FIDUCIAL_HOME } })).toMatchObject({
      same: true,
      uncompared: [],
    });
  });

  it("a failed task's message is passed on", async () => {
    const words = [...jobs.patterns, '--device', 'opencl:99', '--slurm', '1', '--out', join(scratch(), 'out.h5')];
    const { status, stderr } = await start(words).ended;
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/Task 0.* failed: The device opencl:99 cannot be used/),
    ]);
  });

  it('Ctrl-C cancels the array and the merge', async () => {
    const folder = scratch();
    const { child, said, ended } = start([
      ...jobs.patterns,
      '--slurm',
      '2',
      '--sbatch=--hold',
      '--out',
      join(folder, 'a.h5'),
    ]);
    await until('it is submitted', () => said.stderr.includes('Slurm has the job'));
    const name = slurm.ask('squeue', '-h', `--jobs=${/job as (\d+)/.exec(said.stderr)[1]}`, '--format=%j').trim();
    const queued = () => slurm.ask('squeue', '-h', '--array', `--name=${name}`, '--format=%T');
    expect(queued()).toBe('PENDING\n'.repeat(3));
    child.kill('SIGINT');
    expect([(await ended).signal, queued(), readdirSync(folder)]).toEqual(['SIGINT', '', []]);
  });

  it('--no-wait leaves the job to Slurm, a second one is refused meanwhile, and a virtual merge keeps only the parts', async () => {
    const [folder, beside] = [scratch(), join(scratch(), 'once.poni')];
    const outputs = ['--out', join(folder, 'out.h5'), '--out-poni', join(folder, 'out.poni')];
    const words = [...jobs.warped, '--slurm', '2', '--sbatch=--hold', '--no-wait', '--virtual', ...outputs];
    const { job, merge, tasks } = (await succeeds(words)).slurm;
    expect([tasks, (await start(words).ended).stderr]).toEqual([2, expect.stringContaining(`scancel ${job} ${merge}`)]);
    slurm.ask('scontrol', 'release', `${job},${merge}`);
    await until('it has cleared up', () => /^out\.h5,out\.h5\.parts-\w+,out\.poni$/.test(readdirSync(folder).join()));
    expect(statSync(outputs[1]).size).toBeLessThan(50_000);
    expect(differences(alone([...jobs.warped, '--out-poni', beside]).out, outputs[1])).toEqual([[]]);
    expect(readFileSync(outputs[3], 'utf8')).toBe(readFileSync(beside, 'utf8'));
  });

  it('a job that is held back says why, and does not replace what a later job has written', async () => {
    const out = join(scratch(), 'out.h5');
    const { said, ended } = start([...jobs.patterns, '--slurm', '1', '--sbatch=--hold', '--out', out]);
    await until('it has a reason', () => said.stderr.includes('for the reason JobHeldUser'));
    fiducialJson([...jobs.combined, '--out', out], { env: { FIDUCIAL_HOME } });
    const later = readFileSync(out);
    const name = slurm.ask('squeue', '-h', `--jobs=${/job as (\d+)/.exec(said.stderr)[1]}`, '--format=%j').trim();
    slurm.ask('scontrol', 'release', `name=${name}`);
    expect(await ended).toMatchObject({ status: 2, stderr: expect.stringContaining('written by something else') });
    expect(readFileSync(out).equals(later)).toBe(true);
  });

  it("sbatch's own refusal is passed on, and leaves nothing", async () => {
    const folder = scratch();
    const words = [...jobs.patterns, '--slurm', '2', '--sbatch', '-p nowhere', '--out', join(folder, 'out.h5')];
    const { status, stderr } = await start(words).ended;
    expect([status, stderr, readdirSync(folder)]).toEqual([2, expect.stringMatching(/invalid partition/i), []]);
  });
});

it('what cannot be shared out is refused by name, before Slurm hears of it', () => {
  const refuses = (words: string[], cause: RegExp, name = 'out.h5') =>
    expect(() => fiducialJson([...words, '--slurm', '2', '--out', join(scratch(), name)])).toThrow(cause);
  refuses([...jobs.statistics, '--median'], /cannot share out the median/);
  refuses([...jobs.statistics, '--clip', '3'], /cannot share out the clipped mean/);
  refuses([...jobs.statistics, '--intensities'], /cannot share out the pass for each frame's intensity/);
  refuses([...jobs.combined, '--combine', 'all'], /cannot share out a pattern that combines all/);
  refuses([...jobs.combined, '--virtual'], /only an HDF5 file can be a virtual dataset/, '{index}.xye');
  refuses([...jobs.corrected, '--no-wait', '--save', 'run'], /--save needs the result/);
});

it("sbatch's options are split into words, and nothing in them is expanded", () => {
  expect(sbatchWords(` -p gpu --comment='$HOME *'"x\\"" -A a\\ b `)).toEqual([
    '-p',
    'gpu',
    '--comment=$HOME *x"',
    '-A',
    'a b',
  ]);
  expect(() => sbatchWords(`--comment='a`)).toThrow(/not closed/);
  expect(() => sbatchWords('--arr=0-3')).toThrow(/cannot hold --arr/);
  expect(() => sbatchWords('--time=5 other.sh')).toThrow(/“other.sh”/);
});
