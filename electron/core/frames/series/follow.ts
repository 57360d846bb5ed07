import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate as pause } from 'node:timers/promises';
import type { Input } from '../../../model/input.ts';
import type { Control } from '../../base/native/run-native.ts';
import { countFrames, requireSameLayout } from '../formats/format.ts';
import { isUnchecked } from '../formats/stretches.ts';
import { listFiles } from './list-files.ts';
import { checkFrames, openSeries, type Series } from './series.ts';

/** A writer adds to the first file, to one of the last few, or to the folder. */
function placesOfGrowth({ files, input: { file: first } }: Series): string[] {
  return [first, ...files.slice(-16), ...new Set([first, files.at(-1) ?? first].map(dirname))];
}

const statusOf = (path: string): number[] => {
  const { size = 0, mtimeMs = 0 } = statSync(path, { throwIfNoEntry: false }) ?? {};
  return [size, mtimeMs];
};

/** The newest of several files is left out while it is incomplete. */
function openWholeFrames(inputs: Input[]): Series {
  const open = (some: Input[]): Series => {
    const series = openSeries(some, 'series', { lazily: true });
    checkFrames(series, series.frames - 1);
    return series;
  };
  try {
    return open(inputs);
  } catch (error) {
    const files = listFiles(inputs);
    if (files.length < 2) throw error;
    return open(files.slice(0, -1));
  }
}

const lastSeen = new WeakMap<Series, string>();

/** Brings a series up to date with its files, in place. If they cannot be read just now, it stays as it was. */
export function catchUp(series: Series, inputs: Input[]): void {
  const state = JSON.stringify(placesOfGrowth(series).map(statusOf));
  const isWhole = !series.isBeingWritten && !series.stretches.some((stretch) => 'missing' in stretch);
  if (isWhole && lastSeen.get(series) === state) return;
  const now = openWholeFrames(inputs);
  requireSameLayout(now.source, now, 'the series as it was opened', series);
  lastSeen.set(series, state);
  // What has been checked is not given up for nothing.
  if (isWhole && now.frames === series.frames) return;
  const { name, stretches, frames, files, notices, fileNotices, isBeingWritten } = now;
  Object.assign(series, { name, stretches, frames, files, notices, fileNotices, isBeingWritten });
}

/** Checks every file of a series, in slices short enough for other calls to be answered between them. */
export async function checkGradually(series: Series, { signal, onProgress }: Control): Promise<void> {
  const sliceMs = 40;
  for (let stretchesAtOnce = 16; ;) {
    signal?.throwIfAborted();
    const at = series.stretches.findIndex(isUnchecked);
    if (at < 0) return;
    const framesBefore = (stretch: number): number => countFrames(series.stretches.slice(0, stretch));
    const [start, end, began] = [framesBefore(at), framesBefore(at + stretchesAtOnce), performance.now()];
    checkFrames(series, start, end);
    stretchesAtOnce = performance.now() - began < sliceMs ? 2 * stretchesAtOnce : Math.max(16, stretchesAtOnce >> 1);
    onProgress?.(Math.min(end, series.frames), series.frames);
    await pause();
  }
}
