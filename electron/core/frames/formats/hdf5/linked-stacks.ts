import { FiducialError } from '../../../../model/errors.ts';
import { warning, type Notice } from '../../../../model/notice.ts';
import { existsSync } from '../../../base/files/on-disk.ts';
import type { Hdf5File, Hdf5Location } from '../../../base/native/file-types.ts';
import { requireSameLayout, type Stretch } from '../format.ts';
import { externalTarget } from './access.ts';
import type { AbsentStack, Stack } from './stack-types.ts';
import { openStack, stackIn, type StackOptions } from './stack.ts';

/** Of a master with more data files than this, those between the first and the last are opened when needed. */
const mostOpenedAtOnce = 4;

/** Stands for a data file that should be like the first. */
function forecast(location: Hdf5Location, first: Stack, options: StackOptions, isSure: boolean): Stack {
  const check = (): { stretches: Stretch[]; linkedFiles?: string[] } => {
    const stack = openStack(location, options);
    if ('absent' in stack) return { stretches: [{ count: first.frames, missing: stack.absent }] };
    requireSameLayout(location.file, stack, first.files[0] ?? '', first);
    return { stretches: stack.stretches, linkedFiles: stack.files.slice(1) };
  };
  const stretches = [{ count: first.frames, isCountSure: () => isSure, check }];
  return { ...first, files: [location.file], stretches, firstImageNumber: undefined };
}

/** The datasets of one file, which for a master are links to its data files. */
export function openStacks(
  opened: Hdf5File,
  file: string,
  datasets: string[],
  options: StackOptions,
  statedFrames?: number,
): (Stack | AbsentStack)[] {
  const open = (dataset = ''): Stack | AbsentStack => stackIn(opened, { file, dataset }, options);
  const between = datasets.slice(1, -1).flatMap((dataset) => externalTarget(opened, file, dataset) ?? []);
  const isLong = datasets.length > mostOpenedAtOnce && between.length === datasets.length - 2;
  if (isLong && between.every((location) => existsSync(location.file))) {
    const [first, last] = [open(datasets[0]), open(datasets.at(-1))];
    if ('stretches' in first && 'stretches' in last) {
      const total = first.frames * (datasets.length - 1) + last.frames;
      const linked = { ...options, depth: 1 };
      if (total === (statedFrames ?? total))
        return [first, ...between.map((at) => forecast(at, first, linked, total === statedFrames)), last];
    }
  }
  return datasets.map(open);
}

/**
 * Joins a master's data files. An absent one keeps its frame numbers: its length follows from the next file's
 * own numbering, else from the files that are there, and for the last from the total that the master states.
 */
export function joinStacks(
  master: string,
  stacks: (Stack | AbsentStack)[],
  statedFrames?: number,
): Stack & { notices: Notice[] } {
  const present = stacks.filter((stack) => 'stretches' in stack);
  const [first] = present;
  if (!first) {
    const [{ absent } = { absent: master }] = stacks.filter((stack) => 'absent' in stack);
    throw new FiducialError('unreadable-file', `${absent}, so ${master} has no frames. Put it beside that file.`);
  }
  const usualLength = present.reduce((longest, { frames }) => Math.max(longest, frames), 0);

  const stretches: Stretch[] = [];
  let total = 0;
  stacks.forEach((stack, index) => {
    if ('stretches' in stack) {
      requireSameLayout(stack.files[0] ?? master, stack, first.files[0] ?? master, first);
      for (const stretch of stack.stretches) stretches.push(stretch);
      total += stack.frames;
      return;
    }
    const next = stacks[index + 1];
    const end = next === undefined ? statedFrames : 'stretches' in next ? (next.firstImageNumber ?? 0) - 1 : undefined;
    const count = end !== undefined && end > total ? end - total : usualLength;
    stretches.push({ count, missing: stack.absent });
    total += count;
  });

  const disagrees = statedFrames !== undefined && statedFrames !== total;
  return {
    ...first,
    frames: total,
    stretches,
    files: present.flatMap(({ files }) => files),
    notices: disagrees
      ? [
          warning('frame-count', `its header gives a frame count of ${statedFrames}, but its data hold ${total}.`, {
            file: master,
          }),
        ]
      : [],
  };
}
