// The outputs of some frames each are joined into the file that one job writes, or refused.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, renameSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { command, fiducialJson } from '../support/cli.ts';
import { imageFile, textFile } from '../support/fixtures.ts';
import { dark, differences, edfFile, jobsOn, poni, shape, unevenSeries } from '../support/long-jobs.ts';
import { scratch } from '../support/paths.ts';
import { ask } from '../support/python.ts';

const frames = unevenSeries();
const jobs = jobsOn(frames);
const made = (words: string[]): string => fiducialJson([...words, '--out', join(scratch(), 'out.h5')]).out;
const partsOf = (words: string[], ...ranges: string[]) => ranges.map((range) => made([...words, '--frames', range]));
const merged = (...words: string[]) => made(['merge', ...words]);

describe('merge', () => {
  it('gives every dataset, text and attribute of the whole job, from parts in any order', () => {
    const { patterns, combined, corrected, compressed, warped } = jobs;
    const moving = [...jobs.moving, '--range', '0,25'];
    const turning = ['correct', ...jobs.moving.slice(1, 3), '--device', 'cpu'];
    // Of the frames 6 to 8, only one can be normalised, so that part has a group of one frame.
    const pairs = [patterns, combined, moving, turning, corrected, compressed, warped].flatMap((words) => [
      made(words),
      merged(...partsOf(words, '9:', '0:6', '6:9')),
    ]);
    expect(differences(...pairs)).toEqual(Array(7).fill([]));
  });

  it('copies large compressed frames, or leads to them from a virtual dataset that moves with its parts', () => {
    const words = ['correct', imageFile('uint16', [3, 520, 600], (i) => (i * i) % 91), '--compress', '--device', 'cpu'];
    const folder = scratch();
    mkdirSync(join(folder, 'before/100% parts'), { recursive: true });
    const parts = ['0:1', '1:3'].map(
      (range, at) =>
        fiducialJson([...words, '--frames', range, '--out', join(folder, `before/100% parts/${at}.h5`)]).out,
    );
    const [whole, copied] = [made(words), merged(...parts)];
    fiducialJson(['merge', ...parts, '--virtual', '--out', join(folder, 'before/all.h5')]);
    renameSync(join(folder, 'before'), join(folder, 'after'));
    const virtual = join(folder, 'after/all.h5');
    expect(differences(whole, copied, whole, virtual)).toEqual([[], []]);
    expect(statSync(virtual).size).toBeLessThan(30_000);
    expect(fiducialJson(['info', virtual])).toMatchObject({ frames: 3, missingFrames: [] });
  });

  it('finds nothing in a part of a virtual dataset that was made again with other settings', () => {
    const folder = scratch();
    const words = ['correct', imageFile('uint16', [3, 4, 6], (i) => i), '--device', 'cpu'];
    const part = (range: string, ...flags: string[]) =>
      fiducialJson([...words, ...flags, '--frames', range, '--out', join(folder, `from-${range[0]}.h5`)]).out;
    const { out } = fiducialJson(['merge', part('0:1'), part('1:3'), '--virtual', '--out', join(folder, 'all.h5')]);
    part('1:3', '--absolute-scale', '1000');
    expect(fiducialJson(['info', out]).missingFrames).toEqual([1, 2]);
    expect(() => ask('datasets', out)).toThrow(/not found/);
    part('1:3');
    expect(differences(made(words), out)).toEqual([[]]);
  });

  it('refuses partials of frames that changed in between', () => {
    const frames = unevenSeries();
    const [first] = partsOf(['reduce', frames, '--partial'], '0:12');
    utimesSync(join(frames, 'frame_003.edf'), 1e9, 1e9);
    expect(() => merged(first, ...partsOf(['reduce', frames, '--partial'], '12:'))).toThrow(/other frames.*partials/s);
  });

  it('refuses overlaps and gaps, and says which frames', () => {
    const [a, b, c] = partsOf(jobs.corrected, '0:10', '9:20', '12:');
    expect(() => merged(a, b)).toThrow(/status 2.*overlap: both hold frame 9/s);
    expect(() => merged(a, c)).toThrow(/status 2.*no part holds frames 10 to 11.*--allow partials/s);
    expect(() => merged(a)).toThrow(/no part holds frames 10 to 23/);
    const allowed = fiducialJson(['merge', a, c, '--allow', 'partials', '--out', join(scratch(), 'out.h5')]);
    expect(allowed).toMatchObject({ job: 'correct', frames: 20, gaps: [{ start: 10, end: 12 }] });
  });

  it('refuses parts of other settings, jobs or inputs, and files that are no parts', () => {
    const [first] = partsOf(jobs.patterns, '0:12');
    const beside = (words: string[]) => () => merged(first, ...partsOf(words, '12:'));
    expect(beside([...jobs.patterns, '--split', 'none'])).toThrow(/differ in the integration\./);
    expect(beside([...jobs.patterns, '--saturation', '50'])).toThrow(/differ in the saturation\./);
    expect(beside(jobs.corrected)).toThrow(/differ in the job\./);
    const namesake = imageFile('float32', shape, (i) => i % 5);
    expect(beside([...jobs.patterns, '--dark', namesake])).toThrow(/other inputs: image\.h5/);
    expect(beside(jobsOn(unevenSeries()).patterns)).toThrow(/other inputs/);
    expect(() => merged(first, made(jobs.patterns))).toThrow(/is not a part as/);
    expect(() => merged(textFile('a.xye', '1 2 3\n'))).toThrow(
      /a\.xye: is not a partial, nor an HDF5 file of patterns/,
    );
  });

  it('takes inputs that another node has mounted elsewhere', () => {
    const [original, copy] = [join(scratch(), 'dark.h5'), join(scratch(), 'dark.h5')];
    for (const file of [original, copy]) {
      copyFileSync(dark, file);
      utimesSync(file, 1e9, 1e9);
    }
    const parts = [original, copy].flatMap((file, at) =>
      partsOf([...jobs.compressed, '--dark', file], ['0:5', '5:'][at]),
    );
    expect(fiducialJson(['merge', ...parts, '--out', join(scratch(), 'out.h5')]).frames).toBe(24);
  });

  it('refuses by name what one job would have taken from all the frames', () => {
    expect(() => merged(...partsOf(jobs.combined, '0:10', '10:'))).toThrow(/frame 10 lies inside.*multiples of 3/);
    const all = [...jobs.combined, '--combine', 'all'];
    expect(() => merged(...partsOf(all, '0:12', '12:'))).toThrow(/combine all their frames/);
    expect(() => merged(...partsOf(jobs.moving, '0:12', '12:'))).toThrow(/differ in the radial range/);
  });

  it('stops at headers that agree within each part, but not between them', () => {
    const folder = scratch();
    for (const [at, SampleDistance] of [0.02, 0.02, 0.03, 0.03].entries())
      edfFile(join(folder, `f${at}.edf`), new Int32Array(48 * 64).fill(5), shape, { SampleDistance });
    const words = ['integrate', folder, '--poni', poni, '--device', 'cpu', '--allow', 'setup-changed'];
    expect(() => merged(...partsOf(words, '0:2', '2:4'))).toThrow(
      /20 mm in f0\.edf and 30 mm in f2\.edf.*detector-moved/,
    );
  });
});

describe('a part of a long folder', () => {
  const nameOf = (folder: string, at: number) => join(folder, `f_${String(at).padStart(5, '0')}.edf`);
  function folderOf(files: number) {
    const folder = scratch();
    for (let at = 0; at < files; at++)
      edfFile(nameOf(folder, at), new Int32Array(48 * 64).fill(at), shape, { monitor: at + 1 });
    return folder;
  }

  it('opens its own files and the first, also for their values', () => {
    const [folder, trace] = [folderOf(1500), join(scratch(), 'trace')];
    const table = textFile('table.csv', `t\n${'1\n'.repeat(1500)}`);
    const words = [
      'integrate',
      folder,
      '--poni',
      poni,
      '--frames',
      '1200:1210',
      '--normalize',
      'monitor',
      '--values',
      table,
    ];
    const tracing = ['-f', '--seccomp-bpf', '-e', 'trace=open,openat', '-o', trace, 'sh', command];
    execFileSync('strace', [...tracing, ...words, '--device', 'cpu', '--out', join(scratch(), 'out.h5')], {
      stdio: 'pipe',
    });
    const opened = new Set([...readFileSync(trace, 'utf8').matchAll(/f_(\d+)\.edf/g)].map(([, at]) => Number(at)));
    expect([...opened].sort((a, b) => a - b)).toEqual([0, ...Array.from({ length: 10 }, (_, at) => 1200 + at)]);
  });

  it('keeps its numbers where an earlier file holds two frames', () => {
    const folder = folderOf(400);
    const twice = readFileSync(nameOf(folder, 70));
    textFile('f_00070.edf', Buffer.concat([twice, twice]), folder);
    const words = ['correct', folder, '--frames', '300:302', '--device', 'cpu', '--out', join(scratch(), 'out.h5')];
    expect(fiducialJson(words).frames).toMatchObject([
      { index: 300, max: 299 },
      { index: 301, max: 300 },
    ]);
  });
});
