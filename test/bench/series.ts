// The benchmark's simulated series. Each is written once in a run, or once for all runs in FIDUCIAL_BENCH_DATA.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';

let home = process.env.FIDUCIAL_BENCH_DATA;

/** `long` and `short` each give the frames, and how many of them differ. A fast machine needs the long series. */
function series(kind: string, { long, short }) {
  return ({ device }) => {
    const [frames, distinctFrames] = device.kind === 'gpu' || availableParallelism() >= 8 ? long : short;
    const folder = join((home ??= scratch()), `${kind}-${frames}`);
    const record = join(folder, 'written.json');
    if (!existsSync(record)) {
      mkdirSync(folder, { recursive: true });
      const written = python('bench/simulate_series.py', kind, folder, String(frames), String(distinctFrames));
      writeFileSync(record, JSON.stringify(written));
    }
    return { ...JSON.parse(readFileSync(record, 'utf8')), frames, distinctFrames };
  };
}

export const eiger4m = series('eiger4m', { long: [2000, 128], short: [96, 16] });
export const eiger16m = series('eiger16m', { long: [400, 32], short: [32, 4] });
export const uncompressed4m = series('uncompressed4m', { long: [256, 16], short: [48, 8] });
export const jungfrau4m = series('jungfrau4m', { long: [512, 16], short: [96, 8] });
export const floods4m = series('floods4m', { long: [3, 3], short: [3, 3] });
