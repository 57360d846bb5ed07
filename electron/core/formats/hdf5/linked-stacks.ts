import { FiducialError } from '../../../contract/errors.ts';
import type { FrameLayout } from '../../native/file-types.ts';
import { requireSameLayout, type Run } from '../format.ts';
import type { AbsentStack, Stack } from './stack.ts';

interface Joined extends FrameLayout {
  runs: Run[];
  files: string[];
  warnings: string[];
}

/**
 * Joins a master's data files. An absent one keeps its frame numbers: its length follows from the next file's
 * own numbering, else from the files that are there, and for the last from the total that the master states.
 */
export function joinStacks(master: string, stacks: (Stack | AbsentStack)[], statedFrames?: number): Joined {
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
    dtype: first.dtype,
    rows: first.rows,
    columns: first.columns,
    runs,
    files: present.flatMap(({ files }) => files),
    warnings: disagrees
      ? [`${master}: its header gives a frame count of ${statedFrames}, but its data hold ${total}.`]
      : [],
  };
}
