// One HDF5 file that is filled part by part, where it lies.
import { closeSync, fdatasyncSync, ftruncateSync, openSync, readFileSync, truncateSync, writeSync } from 'node:fs';
import { appendFile } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { targetOf } from '../base/files/partial-files.ts';
import { publisher, type Publish } from '../base/files/publish.ts';
import { native } from '../base/native/addon.ts';
import { arrayTypes, type Hdf5Array, type Hdf5Contents, type Hdf5Dataset } from '../base/native/file-types.ts';
import { runNative, type Control } from '../base/native/run-native.ts';
import { inOneGo, type Divisible, type Keep, type MadePart, type Parts, type Span } from './course.ts';

const names = { output: 'output', undoLog: 'undo' };

/** A dataset that is made empty, and takes the frames or the patterns. */
export const isPlane = (dataset: Hdf5Dataset): dataset is Hdf5Array => 'shape' in dataset && !dataset.data;

/** To write on in a file, from its frame `framesBefore` on. */
export const continued = (file: string, framesBefore: number, undoLog?: string): Hdf5Contents => ({
  ...{ file, datasets: [], attributes: [] },
  continues: { framesBefore, undoLog },
});

/**
 * Compressed frames move, and their index changes with each, so a kill can leave such a file torn. Its log puts it back
 * as it was after the last part that was kept. Doing that twice does no harm.
 */
function rollBack({ folder, entries }: Keep): void {
  const lengths = entries.at(-1)?.files ?? {};
  const [length, logged] = [lengths[names.output], lengths[names.undoLog]];
  if (length === undefined || logged === undefined) return;
  const log = readFileSync(join(folder, names.undoLog));
  const overwritten: { address: number; bytes: Buffer }[] = [];
  for (let at = logged; at + 16 <= log.length;) {
    const [address, size] = [Number(log.readBigUInt64LE(at)), Number(log.readBigUInt64LE(at + 8))];
    at += 16 + size;
    if (at <= log.length) overwritten.push({ address, bytes: log.subarray(at - size, at) });
  }
  const descriptor = openSync(join(folder, names.output), 'r+');
  try {
    for (const { address, bytes } of overwritten.reverse()) writeSync(descriptor, bytes, 0, bytes.length, address);
    ftruncateSync(descriptor, length);
    fdatasyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  truncateSync(join(folder, names.undoLog), logged);
}

/** Writes a file whose planes are those of the parts, one after the other. */
export async function writeJoined(
  contents: Hdf5Contents,
  parts: (Pick<MadePart, 'file' | 'units' | 'isVirtual'> & { planes?: string })[],
  { signal, onProgress }: Control,
): Promise<void> {
  if (parts.every(({ isVirtual }) => isVirtual)) {
    const folder = dirname(contents.file);
    const sourcesOf = ({ path }: Hdf5Array): Hdf5Array['sources'] =>
      parts.map(({ file, units, planes }) => ({
        file: relative(folder, targetOf(file)),
        dataset: planes ? join(planes, basename(path)) : path,
        frames: units,
      }));
    const datasets = contents.datasets.map((each) => (isPlane(each) ? { ...each, sources: sourcesOf(each) } : each));
    return native.writeHdf5({ ...contents, datasets });
  }
  native.writeHdf5(contents);
  const planes = contents.datasets.filter(isPlane);
  const bytesOf = ({ shape, dtype }: Hdf5Array): number =>
    shape.slice(1).reduce((all, length) => all * length, arrayTypes[dtype].BYTES_PER_ELEMENT);
  const [paths, frameBytes] = [planes.map(({ path }) => path), Math.max(...planes.map(bytesOf))];
  const total = parts.reduce((sum, { units }) => sum + units, 0);
  let before = 0;
  for (const { file: source, units: frames } of parts) {
    const first = before;
    const request = { hdf5: continued(contents.file, first), source, paths, frames, frameBytes };
    await runNative(native.copyFrames, request, { signal, onProgress: (done) => onProgress?.(first + done, total) });
    before += frames;
  }
}

export interface StackOutput extends Control {
  file: string;
  publish?: Publish;
  parts?: Parts;
}

/** `fill` writes a span's planes into `hdf5`, and counts them from 0. It gives what the answer needs of them. */
export async function writeStack<Note>(
  output: StackOutput,
  work: Divisible,
  contentsOf: (file: string) => Hdf5Contents,
  fill: (span: Span, hdf5: Hdf5Contents) => Promise<Note>,
): Promise<Note[]> {
  const { parts = inOneGo, publish = publisher() } = output;
  const course = parts.begin<Note>(work);
  const write = async (file: string): Promise<void> => {
    const contents = parts.recorded(work.prepared, contentsOf(file));
    if (course.madeElsewhere) return writeJoined(contents, course.madeElsewhere, output);
    const isCompressed = contents.datasets.some((dataset) => isPlane(dataset) && dataset.compress);
    const undoLog = isCompressed ? course.placeOf(names.undoLog) : undefined;
    if (course.keep) rollBack(course.keep);
    if (undoLog) await appendFile(undoLog, '', { mode: 0o600 });
    await course.run(output, async (span) => ({
      note: await fill(span, span.start === 0 ? contents : continued(file, span.start, undoLog)),
      files: undoLog ? [names.output, names.undoLog] : [names.output],
    }));
  };
  await publish([{ path: output.file, write, keptAs: course.placeOf(names.output) }], work.prepared.files);
  return course.notes;
}
