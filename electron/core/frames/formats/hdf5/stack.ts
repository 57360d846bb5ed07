import { posix, resolve } from 'node:path';
import { toFailure } from '../../../../model/errors.ts';
import { existsSync } from '../../../base/files/on-disk.ts';
import type { FrameStretch, Hdf5File, Hdf5Location, Hdf5Storage } from '../../../base/native/file-types.ts';
import { product, stackShapeOf } from '../array-shape.ts';
import { withBytes } from '../file-bytes.ts';
import { checkLimits, limits, type Stretch } from '../format.ts';
import { damaged, unsupported } from '../refusals.ts';
import { absentFile, externalTarget, withHdf5 } from './access.ts';
import { withoutEmptyFrames } from './empty-frames.ts';
import { undecodableFilter } from './filter-names.ts';
import type { AbsentStack, Picked, Stack } from './stack-types.ts';
import { virtualStretches } from './virtual.ts';
import { isBeingWritten } from './writers.ts';

export interface StackOptions {
  /** For masks, where parts that were never written mean the fill value. In frames they mean missing data. */
  sparse?: boolean;
  /** Whether frames that seem never to have been written are missing, though they have their room in the file. */
  dropsEmpty?: boolean;
  /** Gives the channel to take from a dataset with these axes before the frame's, or none for all of its images. */
  channelOf?: (leading: number[]) => number | undefined;
  wantsColour?: boolean;
  depth?: number;
}

const deepestLink = 8;
/** The index of a longer dataset's chunks is read when more than its first frame is wanted. */
const mostCheckedAtOnce = 1000;
/** The same for a look into each frame. */
const mostProbedAtOnce = 64;

/** Splits a stretch round the dataset's images that were never written. */
function writtenStretches(
  stretch: FrameStretch,
  { start, step }: Picked,
  unwritten: { first: number; count: number }[],
): Stretch[] {
  const stretches: Stretch[] = [];
  const last = stretch.first + stretch.count;
  const frameAt = (image: number): number => Math.max(stretch.first, Math.min(last, Math.ceil((image - start) / step)));
  let done = stretch.first;
  const addWritten = (end: number): unknown =>
    end > done && stretches.push({ ...stretch, first: done, count: end - done });
  for (const range of unwritten) {
    const [from, end] = [frameAt(range.first), frameAt(range.first + range.count)];
    if (end === from) continue;
    addWritten(from);
    stretches.push({ count: end - from, missing: `${stretch.file}: they were never written in full` });
    done = end;
  }
  addWritten(last);
  return stretches;
}

export function stackIn(opened: Hdf5File, location: Hdf5Location, options: StackOptions = {}): Stack | AbsentStack {
  const { file, dataset } = location;
  const { sparse = false, depth = 0, wantsColour, dropsEmpty = false } = options;
  if (depth > deepestLink) throw unsupported(file, `${dataset} is part of a loop of links`);
  const target = externalTarget(opened, file, dataset);
  if (target) return openStack(target, { ...options, depth: depth + 1 });

  const node = opened.node(dataset);
  if (!node && depth > 0) return { absent: `${file}: this data file has no dataset ${dataset}` };
  if (!node) throw damaged(file, `has no readable dataset ${dataset}`);
  const { dtype } = node;
  if (!dtype || node.shape.length < 2) throw unsupported(file, `${dataset} is not an image`);
  const shape = stackShapeOf(node.shape, dtype, wantsColour);
  const { leading, rows, columns, samples } = shape;
  const found = { ...shape, dtype, files: [file] };
  // A data file that has been created and has no frame yet is not a damaged one.
  if (depth > 0 && leading[0] === 0) return { ...found, frames: 0, stretches: [] };
  checkLimits(`${file}::${dataset}`, rows, columns, product(leading));
  const channel = options.channelOf?.(leading);
  const step = channel === undefined ? 1 : (leading.at(-1) ?? 1);
  const picked = { start: channel ?? 0, step, frames: product(leading) / step };

  const frameAxes = samples ? 3 : 2;
  const listedAtOnce = picked.frames > mostCheckedAtOnce && !sparse ? 1 : picked.frames;
  const storage = opened.storage(dataset, frameAxes, listedAtOnce * step);
  const { undecodableFilters, mappings } = storage;
  const [filter] = undecodableFilters;
  if (filter !== undefined) throw unsupported(file, `${dataset} ${undecodableFilter(filter)}`);
  const source = { kind: 'hdf5', dataset, frameAxes, start: picked.start, step } as const;
  const number = node.attributes.image_nr_low?.[0];
  const stack = { ...found, frames: picked.frames, firstImageNumber: typeof number === 'number' ? number : undefined };
  if (!mappings) {
    const probes = dropsEmpty && storage.spareRoom !== undefined && picked.frames > 1;
    const areMixed = channel === undefined && leading.length > 1;
    const stretchesIn = (within: Hdf5File, { unwritten }: Hdf5Storage, first: number, end: number): Stretch[] => {
      const stretches = writtenStretches({ file, source, first, count: end - first }, picked, sparse ? [] : unwritten);
      const last = stretches.findLast((stretch) => 'source' in stretch);
      if (!probes || !last || end < picked.frames) return stretches;
      const probed = { ...storage, opened: within, source, samples: rows * columns * (samples ?? 1), areMixed };
      return stretches.flatMap((stretch) => (stretch === last ? withoutEmptyFrames(last, probed) : stretch));
    };
    const atOnce = probes && picked.frames > mostProbedAtOnce ? 1 : listedAtOnce;
    const check = (): { stretches: Stretch[] } => ({
      stretches: withHdf5(file, (again) =>
        stretchesIn(again, again.storage(dataset, frameAxes, limits.frames), atOnce, picked.frames),
      ),
    });
    const rest = atOnce < picked.frames ? [{ count: picked.frames - atOnce, check }] : [];
    const files = [file, ...storage.rawFiles.map((name) => resolve(name))];
    return { ...stack, files, stretches: [...stretchesIn(opened, storage, 0, atOnce), ...rest] };
  }
  const openSource = (other: Hdf5Location): Stack | AbsentStack =>
    openStack(other, { sparse, dropsEmpty, wantsColour, depth: depth + 1 });
  // Some masters map their own links, whose files are to be known without opening them.
  const mapped = mappings.map((mapping) => ({
    ...mapping,
    ...(mapping.file === '.' && externalTarget(opened, file, posix.join('/', mapping.dataset))),
  }));
  const virtual = virtualStretches({ ...shape, ...picked, dtype, location, mappings: mapped, source, openSource });
  return { ...stack, ...virtual, files: [file, ...virtual.files] };
}

export function openStack(location: Hdf5Location, options: StackOptions = {}): Stack | AbsentStack {
  if (!existsSync(location.file)) return { absent: absentFile(location.file) };
  try {
    return withHdf5(location.file, (opened) => stackIn(opened, location, options));
  } catch (error) {
    if (toFailure(error).code !== 'unreadable-file' || !withBytes(location.file, isBeingWritten)) throw error;
    return { absent: `${location.file}: this data file is still being written and cannot be read yet` };
  }
}
