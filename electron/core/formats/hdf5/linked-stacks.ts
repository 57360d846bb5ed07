import { existsSync } from 'node:fs';
import { FiducialError } from '../../../contract/errors.ts';
import type { Hdf5File, Hdf5Location } from '../../native/file-types.ts';
import { requireSameLayout, type Run } from '../format.ts';
import { externalTarget } from './access.ts';
import type { AbsentStack, Stack } from './stack-types.ts';
import { openStack, stackIn, type StackOptions } from './stack.ts';

/** Of a master with more data files than this, those between the first and the last are opened when needed. */
const mostOpenedAtOnce = 4;

/** Stands for a data file that should be like the first. */
function forecast(location: Hdf5Location, first: Stack, options: StackOptions): Stack {
  const check = (): { runs: Run[]; linkedFiles?: string[] } => {
    const stack = openStack(location, options);
    if ('absent' in stack) return { runs: [{ count: first.frames, missing: stack.absent }] };
    requireSameLayout(location.file, stack, first.files[0] ?? '', first);
    return { runs: stack.runs, linkedFiles: stack.files.slice(1) };
  };
  return { ...first, files: [location.file], runs: [{ count: first.frames, check }], firstImageNumber: undefined };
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
    if ('runs' in first && 'runs' in last) {
      const total = first.frames * (datasets.length - 1) + last.frames;
      const linked = { ...options, depth: 1 };
      if (total === (statedFrames ?? total)) return [first, ...between.map((at) => forecast(at, first, linked)), last];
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
): Stack & { warnings: string[] } {
  const present = stacks.filter((stack) => 'runs' in stack);
  const [first] = present;
  if (!first) {
    const [{ absent } = { absent: master }] = stacks.filter((stack) => 'absent' in stack);
    throw new FiducialError('unreadable-file', `${absent}, so ${master} has no frames. Put it beside that file.`);
  }
  const usualLength = present.reduce((longest, { frames }) => Math.max(longest, frames), 0);

  const runs: Run[] = [];
  let total = 0;
  stacks.forEach((stack, index) => {
    if ('runs' in stack) {
      requireSameLayout(stack.files[0] ?? master, stack, first.files[0] ?? master, first);
      for (const run of stack.runs) runs.push(run);
      total += stack.frames;
      return;
    }
    const next = stacks[index + 1];
    const end = next === undefined ? statedFrames : 'runs' in next ? (next.firstImageNumber ?? 0) - 1 : undefined;
    const count = end !== undefined && end > total ? end - total : usualLength;
    runs.push({ count, missing: stack.absent });
    total += count;
  });

  const disagrees = statedFrames !== undefined && statedFrames !== total;
  return {
    ...first,
    frames: total,
    runs,
    files: present.flatMap(({ files }) => files),
    warnings: disagrees
      ? [`${master}: its header gives a frame count of ${statedFrames}, but its data hold ${total}.`]
      : [],
  };
}
