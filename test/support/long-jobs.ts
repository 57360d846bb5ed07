// A simulated series with much that depends on all of it, and the jobs that take it in parts.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { imageFile, poniG, textFile } from './fixtures.ts';
import { scratch } from './paths.ts';
import { seededRandom } from './powder.ts';
import { python } from './python.ts';
import { degree, geometryWith } from './scans.ts';

export const shape = [48, 64];
export const frameCount = 24;

export function edfFile(file: string, pixels: Int32Array, [rows, columns]: number[], keys = {}) {
  const all = { ByteOrder: 'LowByteFirst', DataType: 'SignedInteger', Dim_1: columns, Dim_2: rows, ...keys };
  const lines = Object.entries({ HeaderID: 'EH:1', Size: pixels.byteLength, ...all }).map(
    ([k, v]) => `${k} = ${v} ;\n`,
  );
  writeFileSync(
    file,
    Buffer.concat([Buffer.from(`${`{\n${lines.join('')}`.padEnd(510)}}\n`), Buffer.from(pixels.buffer)]),
  );
}

/**
 * A file for each frame. Only the first shows that -1 is a marker, the exposure doubles half way, frames 7 and 8 have
 * no monitor to be normalised by, and one late frame is saturated. The arm stands still for six frames at a time.
 */
export function unevenSeries(folder = scratch()) {
  const random = seededRandom(3);
  for (let frame = 0; frame < frameCount; frame++) {
    const pixels = Int32Array.from({ length: shape[0] * shape[1] }, (_, at) => random.poisson(20 + (at % 17) + frame));
    pixels[100 + frame] = frame === 0 ? -1 : -7;
    if (frame === 20) pixels.fill(70_000, 900, 1300);
    const monitor = frame === 7 || frame === 8 ? 0 : 1 + frame / 7;
    const keys = { count_time: frame < 12 ? 0.1 : 0.2, monitor, tth: 3 * Math.floor(frame / 6) };
    edfFile(join(folder, `frame_${String(frame).padStart(3, '0')}.edf`), pixels, shape, keys);
  }
  return folder;
}

export const poni = textFile('small.poni', poniG({ Poni1: 0.003, Poni2: 0.005, Distance: 0.02 }));
export const dark = imageFile('float32', shape, (i) => (i % 13) / 3);

export function movingRecipe(frames: string) {
  const motions = [{ kind: 'arm', value: 'tth', axis: [0, 1, 0], scale: degree }];
  const geometry = geometryWith({ shape }, { distance: 0.05, poni1: 0.004, poni2: 0.002, motions });
  return textFile('moving.json', JSON.stringify({ version: 2, series: { files: [frames] }, geometry }));
}

/** Each without its `--out`. */
export function jobsOn(frames: string) {
  const common = [frames, '--dark', dark, '--poni', poni, '--saturation', '60000', '--device', 'cpu'];
  const scaled = [...common, '--normalize', 'monitor'];
  return {
    patterns: ['integrate', ...scaled, '--bins', '50', '--azimuth-bins', '40', '--mask-errors'],
    combined: ['integrate', ...scaled, '--bins', '2000', '--combine', '3', '--gain', '1'],
    moving: ['integrate', '--recipe', movingRecipe(frames), '--bins', '1000', '--device', 'cpu'],
    corrected: ['correct', ...scaled, '--solid-angle', '--flags'],
    compressed: ['correct', ...common, '--variance', '--compress'],
    warped: ['warp', ...common, '--project'],
    statistics: ['reduce', ...common, '--leave-out', '2,19'],
  };
}

/** For each pair of HDF5 files, the names of all that differs. */
export const differences = (...files: string[]): string[][] => python('oracle/same_bits.py', ...files);

/** A job's JSON, less what says where and how it ran. */
export function figuresOf(json) {
  const notices = json.notices.filter(({ code }) => !['resumed', 'submitted'].includes(code));
  return { ...json, notices, out: 0, files: 0, poni: 0, slurm: 0, shares: 0, run: 0 };
}
