import { existsSync } from 'node:fs';
import { FiducialError } from '../../../contract/errors.ts';
import type { FrameLayout, Hdf5File, Hdf5Location, VirtualSource } from '../../native/file-types.ts';
import { checkLimits, type Run } from '../format.ts';
import { externalTarget, linkedFile, withHdf5 } from './access.ts';

/** One dataset's frames. */
export interface Stack extends FrameLayout {
  frames: number;
  runs: Run[];
  files: string[];
  /** The number, counted from 1, that an EIGER data file gives its first frame. */
  firstImageNumber?: number;
}

/** A link whose file is not there. */
export interface AbsentStack {
  absent: string;
}

interface StackOptions {
  /** For masks, where parts that were never written mean the fill value. In frames they mean missing data. */
  sparse?: boolean;
  depth?: number;
}

const deepestLink = 8;

/** For each frame, the reason why it has no data. */
type Reasons = Map<number, string>;

function runsOf({ file, dataset }: Hdf5Location, frames: number, reasons: Reasons): Run[] {
  const runs: Run[] = [];
  for (let first = 0, end = 1; first < frames; first = end++) {
    const missing = reasons.get(first);
    while (end < frames && reasons.get(end) === missing) end++;
    const count = end - first;
    runs.push(missing ? { count, missing } : { file, source: { kind: 'hdf5', dataset }, first, count });
  }
  return runs;
}

/** libhdf5 fills in whatever a virtual dataset's sources lack, so each source is checked here. */
function checkVirtual(
  { file, dataset }: Hdf5Location,
  sources: VirtualSource[],
  frames: number,
  depth: number,
): { reasons: Reasons; files: string[] } {
  const refuse = (cause: string): FiducialError =>
    new FiducialError(
      'unsupported-file',
      `${file}: the virtual dataset ${dataset} ${cause}. Open its data files instead.`,
    );
  const reasons: Reasons = new Map();
  const files: string[] = [];
  const covered = new Uint8Array(frames);
  for (const source of sources) {
    if (source.points === undefined) throw refuse('has an unlimited mapping, which cannot be checked for missing data');
    const location = { file: linkedFile(file, source.file), dataset: source.dataset.replace(/^\/*/, '/') };
    const stack = openStack(location, { depth: depth + 1 });
    covered.fill(1, source.firstFrame, source.lastFrame + 1);
    if ('absent' in stack) {
      for (let frame = source.firstFrame; frame <= source.lastFrame; frame++) reasons.set(frame, stack.absent);
      continue;
    }
    const isShort =
      stack.frames < source.sourceFramesNeeded || stack.frames * stack.rows * stack.columns < source.points;
    if (isShort || stack.runs.some((run) => 'missing' in run)) throw refuse(`needs frames that ${location.file} lacks`);
    files.push(...stack.files);
  }
  covered.forEach((isCovered, frame) => {
    if (!isCovered) reasons.set(frame, `${file}: the virtual dataset ${dataset} has no source for them`);
  });
  return { reasons, files };
}

export function stackIn(opened: Hdf5File, location: Hdf5Location, options: StackOptions = {}): Stack | AbsentStack {
  const { file, dataset } = location;
  const { sparse = false, depth = 0 } = options;
  const refuse = (cause: string): FiducialError =>
    new FiducialError('unsupported-file', `${file}: ${dataset} ${cause}.`);
  if (depth > deepestLink) throw refuse('is part of a loop of links');
  const target = externalTarget(opened, file, dataset);
  if (target) return openStack(target, { sparse, depth: depth + 1 });

  const node = opened.node(dataset);
  if (!node) throw new FiducialError('unreadable-file', `${file}: has no readable dataset ${dataset}.`);
  const { dtype, shape } = node;
  const [rows, columns] = shape.slice(-2);
  if (!dtype || rows === undefined || columns === undefined) throw refuse('is not an image');
  if (shape.slice(1, -2).some((length) => length !== 1)) {
    throw refuse(`has the shape ${shape.join(' × ')}; only frames of one channel are read`);
  }
  const frames = shape.length > 2 ? (shape[0] ?? 0) : 1;
  checkLimits(`${file}::${dataset}`, rows, columns, frames);

  const storage = opened.storage(dataset);
  const [filter] = storage.undecodableFilters;
  if (filter !== undefined) {
    throw refuse(`is compressed with HDF5 filter ${filter} in a form that Fiducial cannot decode`);
  }
  const unwritten = sparse ? [] : storage.unwrittenFrames;
  const { reasons, files } = storage.virtualSources
    ? checkVirtual(location, storage.virtualSources, frames, depth)
    : { reasons: new Map(unwritten.map((frame) => [frame, `${file}: they were never written in full`])), files: [] };

  const number = node.attributes.image_nr_low?.[0];
  return {
    dtype,
    rows,
    columns,
    frames,
    runs: runsOf(location, frames, reasons),
    files: [file, ...files],
    firstImageNumber: typeof number === 'number' ? number : undefined,
  };
}

export function openStack(location: Hdf5Location, options: StackOptions = {}): Stack | AbsentStack {
  if (!existsSync(location.file)) return { absent: `${location.file}: this data file is missing` };
  return withHdf5(location.file, (opened) => stackIn(opened, location, options));
}
