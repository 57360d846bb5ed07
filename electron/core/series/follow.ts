import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate as pause } from 'node:timers/promises';
import { splitInput } from '../files/inputs.ts';
import { countFrames, requireSameLayout } from '../formats/format.ts';
import { isUnchecked } from '../formats/runs.ts';
import type { JobOptions } from '../native/run-job.ts';
import { listFiles } from './list-files.ts';
import { checkFrames, openSeries, type Series } from './series.ts';

/** A writer adds to the first file, to one of the last few, or to the folder. */
function placesOfGrowth({ files, source }: Series): string[] {
  const first = splitInput(source).file;
  return [first, ...files.slice(-16), ...new Set([first, files.at(-1) ?? first].map(dirname))];
}

const statusOf = (path: string): number[] => {
  const { size = 0, mtimeMs = 0 } = statSync(path, { throwIfNoEntry: false }) ?? {};
  return [size, mtimeMs];
};

/** The newest of several files is left out while it is incomplete. */
function openWholeFrames(inputs: string[]): Series {
  const open = (some: string[]): Series => {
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
export function catchUp(series: Series, inputs: string[]): void {
  const state = JSON.stringify(placesOfGrowth(series).map(statusOf));
  const isWhole = !series.isBeingWritten && !series.runs.some((run) => 'missing' in run);
  if (isWhole && lastSeen.get(series) === state) return;
  const now = openWholeFrames(inputs);
  requireSameLayout(now.source, now, 'the series as it was opened', series);
  lastSeen.set(series, state);
  // What has been checked is not given up for nothing.
  if (isWhole && now.frames === series.frames) return;
  const { name, runs, frames, files, warnings, fileWarnings, isBeingWritten } = now;
  Object.assign(series, { name, runs, frames, files, warnings, fileWarnings, isBeingWritten });
}

/** Checks every file of a series, in slices short enough for other calls to be answered between them. */
export async function checkGradually(series: Series, { signal, onProgress }: JobOptions): Promise<void> {
  const sliceMs = 40;
  for (let runsAtOnce = 16; ;) {
    signal?.throwIfAborted();
    const at = series.runs.findIndex(isUnchecked);
    if (at < 0) return;
    const framesBefore = (run: number): number => countFrames(series.runs.slice(0, run));
    const [start, end, began] = [framesBefore(at), framesBefore(at + runsAtOnce), performance.now()];
    checkFrames(series, start, end);
    runsAtOnce = performance.now() - began < sliceMs ? 2 * runsAtOnce : Math.max(16, runsAtOnce >> 1);
    onProgress?.(Math.min(end, series.frames), series.frames);
    await pause();
  }
}
