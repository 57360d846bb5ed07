// A detector on an arm, from its calibration to patterns and exports, against pyFAI's goniometer.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fiducialJson } from '../support/cli.ts';
import { textFile } from '../support/fixtures.ts';
import { real, realData, scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { degree, geometryWith, pixel, positionsOf, scanFiles } from '../support/scans.ts';
import { conflictOver, job, stored, valuesAt } from '../support/simulated.ts';

const motions = [{ kind: 'arm', value: 'tth', axis: [0.01, 1, 0], scale: degree }];
const truth = geometryWith({ shape: [100, 300] }, { distance: 0.3, poni1: 40 * pixel, poni2: 190 * pixel, motions });
// Two frames are taken at one position.
const rows = positionsOf('tth', 6, 1.9, 18).toSpliced(4, 0, { tth: 11.7 });
const { file, table } = scanFiles(truth, rows);
const fitArgs = ['--calibrant', 'LaB6', '--wavelength', '0.8', '--pixel-size', '172', '--arm', 'tth'];
const calibrated = job(
  'arm.nxs',
  'calibrate',
  file,
  '--values',
  table,
  ...fitArgs,
  '--distance',
  '280',
  '--save',
  'arm',
);
const scan = [file, '--values', table, '--geometry', calibrated.out];
const bins = ['--unit', '2th_deg', '--range', '4,42', '--bins', '900'];
const exported = (format: string, ...args: string[]) =>
  fiducialJson(['export', ...args, '--format', format, '--out', scratch()]);
const compared = (request) => python('oracle/scans.py', JSON.stringify(request));

it("merges a scan into the pattern that pyFAI's goniometer gives", async () => {
  const { out } = job('merged.h5', 'integrate', ...scan, ...bins, '--combine', 'all');
  const { goniometer } = exported('pyfai', 'arm').files;
  const positions = rows.map(({ tth }) => tth);
  const { error, filled } = compared({ patterns: out, goniometer, frames: file, positions, range: [4, 42] });
  expect(filled).toBeGreaterThan(800);
  expect(error).toBeLessThan(2e-3);
  expect(valuesAt(out, '/entry/data/frame_count')).toEqual([19]);
});

it('gives each frame the pattern of its own position, on bins that reach as far as any frame', async () => {
  const corrections = ['--polarization', '0.95'];
  const all = await stored(job('all.h5', 'integrate', ...scan, ...bins, ...corrections).out, 'intensity');
  const one = job('one.h5', 'integrate', ...scan, ...bins, ...corrections, '--frames', '9:10');
  expect(all.subarray(9 * 900, 10 * 900)).toEqual(await stored(one.out, 'intensity'));
  const { range } = job('open.h5', 'integrate', ...scan, '--unit', '2th_deg', '--combine', '4');
  expect(range[0]).toBeCloseTo(4.7, 1);
  expect(range[1]).toBeGreaterThan(40.2);
});

it('leaves the patterns of positions outside the range empty', async () => {
  const { out } = job(
    'low.h5',
    'integrate',
    ...scan,
    '--unit',
    '2th_deg',
    '--range',
    '5,12',
    '--bins',
    '10',
    '--combine',
    '10',
  );
  const intensity = await stored(out, 'intensity');
  expect([...intensity].map(Number.isNaN)).toEqual([...Array(10).fill(false), ...Array(10).fill(true)]);
});

it('exports the geometry at a position as any other', async () => {
  const poni = exported('pyfai', 'arm', '--position', '21.2').files.geometry;
  const frame = ['--frames', '9:10', ...bins];
  const [ours, theirs] = await Promise.all(
    [scan, [file, '--poni', poni]].map((args) =>
      stored(job('one.h5', 'integrate', ...args, ...frame).out, 'intensity'),
    ),
  );
  const differences = [...ours].map((value, bin) => Math.abs(value / theirs[bin] - 1)).filter(Number.isFinite);
  expect(differences.length).toBeGreaterThan(50);
  expect(Math.max(...differences)).toBeLessThan(1e-4);
});

it('repeats the run with the same bits', () => {
  expect(fiducialJson(['runs', 'rerun', 'arm', '--device', 'cpu'])).toMatchObject({ same: true, differences: [] });
});

it.each([
  [
    'frames that lack the position',
    ['integrate', file, '--geometry', calibrated.out],
    conflictOver('position-unknown'),
  ],
  ['a position that is not theirs', ['integrate', ...scan, '--position', 'tth=10'], conflictOver('position-differs')],
  ['one polarization for all', ['correct', ...scan, '--polarization', '1'], conflictOver('detector-moved')],
  ['one background for all', ['integrate', ...scan, '--background', file], /no one background suits them all/],
  [
    'a table with too few rows',
    ['calibrate', file, '--values', textFile('short.csv', 'tth\n1\n2\n'), ...fitArgs],
    /has 2 rows, but .* has 19 frames/,
  ],
  [
    'a frame without its position',
    [
      'integrate',
      file,
      '--geometry',
      calibrated.out,
      '--values',
      textFile('gap.csv', `n,tth\n${'1,5\n'.repeat(18)}2,\n`),
    ],
    /Frame 18 has no number for tth/,
  ],
])('refuses %s', (_, args, message) => {
  expect(() => job('refused.nxs', ...args)).toThrow(message);
});

it('refuses to write a scan as a PONI, before it is fitted', () => {
  const out = join(scratch(), 'arm.poni');
  expect(() => fiducialJson(['calibrate', file, '--values', table, ...fitArgs, '--out', out])).toThrow(/\.nxs/);
  expect(existsSync(out)).toBe(false);
});

describe.skipIf(!realData)("a real scan of LaB6 at SSRL's beamline 7-2", () => {
  const folder = real('more/arm-scan');

  it("puts the peaks nearer to their lines than its owner's model does", () => {
    const values = join(folder, 'scan.csv');
    const frames = [`${folder}::shape=195x1475,dtype=int32`, '--values', values];
    const given = ['--calibrant', 'LaB6', '--wavelength', '0.885601', '--pixel-size', '172', '--distance', '1000'];
    const { out: geometry } = job('real.nxs', 'calibrate', ...frames, ...given, '--arm', 'tth');
    const axis = ['--unit', '2th_deg', '--range', '5,40', '--bins', '7000', '--combine', 'all'];
    const { out: patterns } = job('real.h5', 'integrate', ...frames, '--geometry', geometry, ...axis);
    const lines = readFileSync(values, 'utf8').trim().split('\n').slice(1);
    const { ours, theirs } = compared({
      ...{ patterns, frames: folder, goniometer: join(folder, 'owner-goniometer.json') },
      ...{ positions: lines.map((line) => Number(line.split(',')[2])), range: [5, 40], wavelength: 0.885601 },
    });
    console.log(`Peaks from their lines, in degrees: ${JSON.stringify({ ours, theirs })}`);
    expect(ours.median).toBeLessThanOrEqual(theirs.median);
    expect(ours.largest).toBeLessThanOrEqual(theirs.largest);
  });
});
