import { dirname } from 'node:path';
import { setImmediate as pause, setTimeout as sleep } from 'node:timers/promises';
import { FiducialError, toFailure } from '../../../model/errors.ts';
import type { Input } from '../../../model/input.ts';
import { noticesOf } from '../../../model/notice.ts';
import { statSync } from '../../base/files/on-disk.ts';
import type { Control } from '../../base/native/run-native.ts';
import { countFrames, requireSameLayout } from '../formats/format.ts';
import { isUnchecked } from '../formats/stretches.ts';
import { listFiles } from './list-files.ts';
import { checkFrames, isChecked, openSeries, type Series } from './series.ts';

/** A writer adds to the first file, to one of the last few, or to the folder. */
function placesOfGrowth({ files, input: { file: first } }: Series): string[] {
  return [first, ...files.slice(-16), ...new Set([first, files.at(-1) ?? first].map(dirname))];
}

const statusOf = (path: string): number[] => {
  const { size = 0, mtimeMs = 0 } = statSync(path, { throwIfNoEntry: false }) ?? {};
  return [size, mtimeMs];
};

/** The newest of several files is left out while it is incomplete. */
function openWholeFrames(inputs: Input[]): { now: Series; incomplete?: string } {
  const open = (some: Input[]): Series => {
    const series = openSeries(some, 'series', { lazily: true, isStrict: true });
    checkFrames(series, series.frames - 1);
    return series;
  };
  try {
    return { now: open(inputs) };
  } catch (error) {
    const files = listFiles(inputs);
    if (files.length < 2) throw error;
    return { now: open(files.slice(0, -1)), incomplete: files.at(-1)?.file };
  }
}

/** A wildcard gives the files that are there already, and stands for their folder if that holds no others. */
export function inputsToFollow(inputs: Input[]): Input[] {
  const [first, second] = inputs;
  if (!first || !second) return inputs;
  const [folder, given] = [{ ...first, file: dirname(first.file) }, new Set(inputs.map(({ file }) => file))];
  const listed = listFiles([folder]).slice(0, inputs.length);
  if (listed.length === inputs.length && listed.every(({ file }) => given.has(file))) return [folder];
  throw new FiducialError(
    'bad-option',
    'A list of files cannot grow. Name a folder that holds only the series, or its one file.',
  );
}

/** A job may start before the detector has written its first frame. */
export async function waitForFrames(inputs: Input[], seconds: number): Promise<void> {
  for (const end = Date.now() + 1000 * seconds; ; await sleep(100)) {
    try {
      openSeries(inputs, 'series', { lazily: true });
      return;
    } catch (error) {
      if (Date.now() > end || toFailure(error).code === 'fault') throw error;
    }
  }
}

/** Where files of one frame each have only been added, the earlier ones need not be opened again. */
function takeOverChecked(now: Series, before: Series): void {
  const isFileByFile = [now, before].every(({ frames, files }) => frames === files.length);
  if (!isFileByFile || !isChecked(before) || before.files.some((file, at) => file !== now.files[at])) return;
  checkFrames(now, before.frames);
  let end = 0;
  const added = now.stretches.filter(({ count }) => (end += count) > before.frames);
  if (before.frames + countFrames(added) !== now.frames) return;
  now.stretches = [...before.stretches, ...added];
  now.fileNotices = noticesOf(
    before.fileNotices.filter(({ code }) => code !== 'file-absent'),
    now.fileNotices,
  );
}

const lastSeen = new WeakMap<Series, string>();

/**
 * Brings a series up to date with its files, in place. If they cannot be read just now, it stays as it was.
 * Gives the newest file if that was left out as incomplete.
 */
export function catchUp(series: Series, inputs: Input[]): string | undefined {
  const state = JSON.stringify(placesOfGrowth(series).map(statusOf));
  const isWhole = !series.isBeingWritten && !series.stretches.some((stretch) => 'missing' in stretch);
  if (isWhole && lastSeen.get(series) === state) return undefined;
  const { now, incomplete } = openWholeFrames(inputs);
  requireSameLayout(now.source, now, 'the series as it was opened', series);
  // The state knows nothing of a file that was left out, so it would not tell when that is whole.
  lastSeen.set(series, incomplete ?? state);
  // What has been checked is not given up for nothing.
  if (isWhole && now.frames === series.frames) return incomplete;
  if (isWhole) takeOverChecked(now, series);
  const { name, stretches, frames, files, notices, fileNotices, isBeingWritten } = now;
  Object.assign(series, { name, stretches, frames, files, notices, fileNotices, isBeingWritten });
  return incomplete;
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
