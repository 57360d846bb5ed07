import { access, constants } from 'node:fs/promises';
import { shorten, warning, type Notice } from '../../model/notice.ts';
import type { CheckedInput, InputState, StoredInput } from '../../model/runs.ts';
import { hashAsRecorded, hashInput, knownHash, promptBytes, statFile, withinBudget } from '../base/files/hashing.ts';
import { onDisk } from '../base/files/on-disk.ts';
import type { RunStore } from './store.ts';

const mostListed = 10;
const hashesBetweenWritesMs = 5000;
const glance = { each: 50, bytes: 32 << 20 };

export const placeOf = ({ path, movedTo }: StoredInput): string => movedTo ?? path;

export const hasRole = ({ roles }: StoredInput, role: string): boolean => roles.split(',').includes(role);

const isReadable = (path: string): Promise<boolean> =>
  access(onDisk(path), constants.R_OK).then(
    () => true,
    () => false,
  );

async function stateOf(input: StoredInput, mayHash: boolean, signal?: AbortSignal): Promise<InputState> {
  const stats = await statFile(placeOf(input));
  // A colleague's private file is of no more use than one that has gone.
  const isClosed = stats && (stats.mode & 0o444) !== 0o444 && !(await isReadable(placeOf(input)));
  if (!stats || isClosed) return input.isOwnCopy ? 'kept' : 'missing';
  if (stats.size !== input.size) return 'changed';
  if (input.sha256 !== null && (mayHash || knownHash(stats))) {
    return (await hashInput(placeOf(input), stats, signal)) === input.sha256 ? 'unchanged' : 'changed';
  }
  return stats.mtimeMs === input.modifiedMs ? 'unchanged' : 'touched';
}

/** Compares contents as far as `bytes` allows, and the size and modification time of the rest. */
export async function checkInputs(
  inputs: StoredInput[],
  bytes = promptBytes,
  signal?: AbortSignal,
): Promise<CheckedInput[]> {
  const hashed = withinBudget(inputs, bytes);
  const checked: CheckedInput[] = [];
  for (const input of inputs) {
    checked.push({ ...input, state: await stateOf(input, hashed.has(input), signal) });
    signal?.throwIfAborted();
  }
  return checked;
}

export function worstState(inputs: CheckedInput[]): InputState {
  const worstFirst = ['changed', 'missing', 'touched'] as const;
  return worstFirst.find((worst) => inputs.some(({ state }) => state === worst)) ?? 'unchanged';
}

/** Quick enough for every run of a list: it looks at some of the inputs, and reads only those touched since the save. */
export async function glanceAt(inputs: StoredInput[], savedAt: string): Promise<InputState> {
  const { each, bytes } = glance;
  const suspects: StoredInput[] = [];
  // The frames come first, and the maps last.
  for (const input of new Set([...inputs.slice(0, each), ...inputs.slice(-each)])) {
    const stats = await statFile(placeOf(input));
    const isUntouched =
      stats?.size === input.size && stats.mtimeMs === input.modifiedMs && stats.ctimeMs < Date.parse(savedAt);
    if (!isUntouched) suspects.push(input);
  }
  return worstState(await checkInputs(suspects, bytes));
}

const problems: Record<Exclude<InputState, 'unchanged' | 'kept'>, string> = {
  missing: 'this input of the run is missing',
  changed: 'this input has changed: it was modified after the run was saved',
  touched: 'has a new modification time, so this input may have changed since the run was saved',
};

export function inputNotices(inputs: CheckedInput[]): Notice[] {
  const notices = inputs.flatMap((input) =>
    input.state === 'unchanged' || input.state === 'kept'
      ? []
      : warning('input-changed', `${problems[input.state]}.`, { file: placeOf(input) }),
  );
  return shorten(notices, mostListed, 'inputs are missing or modified.');
}

/** Hashes the inputs that saves left over, of one run or all. A file that has changed since stays without a hash. */
export async function finishHashes(
  store: RunStore,
  runId?: number,
  signal?: AbortSignal,
): Promise<{ hashed: number; left: number }> {
  const pending = await store.database.read((database) =>
    database
      .prepare<object, StoredInput & { id: number }>(
        `SELECT run_id AS id, path, moved_to AS movedTo, size, modified_ms AS modifiedMs FROM run_inputs
         WHERE sha256 IS NULL AND coalesce(@runId, run_id) = run_id ORDER BY run_id DESC`,
      )
      .all({ runId: runId ?? null }),
  );
  const unwritten: object[] = [];
  const write = (): Promise<void> =>
    store.database.write((database) => {
      const update = database.prepare(
        'UPDATE run_inputs SET sha256 = @sha256 WHERE run_id = @id AND path = @path AND sha256 IS NULL',
      );
      for (const input of unwritten) update.run(input);
    });
  let hashed = 0;
  let writtenAt = Date.now();
  for (const input of pending) {
    if (signal?.aborted) break;
    const sha256 = await hashAsRecorded({ ...input, path: placeOf(input) }, signal);
    if (sha256 === undefined) continue;
    hashed++;
    unwritten.push({ ...input, sha256 });
    if (Date.now() - writtenAt < hashesBetweenWritesMs) continue;
    await write();
    unwritten.length = 0;
    writtenAt = Date.now();
  }
  if (unwritten.length > 0 && store.database.exists) await write();
  return { hashed, left: pending.length - hashed };
}
