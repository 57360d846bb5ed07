// An output is written under a hidden name until it is whole. The name says whose it is, so that a later job can tell
// what a killed one left behind from what a live one is writing.
import { randomBytes } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { hashBytes } from './hashing.ts';
import { ifPossible } from './if-possible.ts';

/** Nobody can ask whether another machine's process lives, so only a long silence shows that it does not. */
const abandonedAfterMs = 7 * 24 * 3600_000;

/** Where this process's number means this process: containers and namesakes share host names. */
const machine = hashBytes(
  [
    hostname(),
    ifPossible(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8')),
    ifPossible(() => readlinkSync('/proc/self/ns/pid')),
  ].join(),
).slice(0, 12);

/** A partial that is a folder with this file holds the finished parts of a long job, and outlasts that. */
export const journalName = 'journal';
/** Of the owner of such a folder, once its job has let go of it. */
const noMachine = '0'.repeat(12);
/** Another machine's job is taken to run while it has written within this time. */
const silentAfterMs = 30_000;

const partialName = /^\..*\.fiducial-(?<machine>[\da-f]{12})-(?<pid>\d+)-[\da-f]{8}\.partial$/s;

/** A link is written through, not replaced, even if what it names is not there yet. */
export function targetOf(path: string): string {
  let target = resolve(path);
  // As many as the kernel follows.
  for (let links = 0; links < 40; links++) {
    const folder = ifPossible(() => realpathSync.native(dirname(target))) ?? dirname(target);
    const named = ifPossible(() => readlinkSync(target));
    if (named === undefined) return join(folder, basename(target));
    target = named.startsWith('/') ? named : `${folder}/${named}`;
  }
  return target;
}

const startOfPartials = (target: string): string => `.${basename(target).slice(0, 60)}.fiducial-`;

const nameBeside = (target: string, owner: string): string =>
  join(dirname(target), `${startOfPartials(target)}${owner}-${randomBytes(4).toString('hex')}.partial`);

/** A new name beside `target`. */
export const partialPath = (target: string): string => nameBeside(target, thisProcess);

/** The same for what a process leaves on purpose. */
export const ownerlessPath = (target: string): string => nameBeside(target, `${noMachine}-0`);

function isAlive(pid: number): boolean {
  // A process that was killed keeps its number until its parent has asked how it ended.
  if (ifPossible(() => /\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, 'utf8')))) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

export const thisProcess = `${machine}-${process.pid}`;

/** False also for a process of another machine, of which nothing is known. */
export function isOtherLiveProcess(name: string): boolean {
  return name !== thisProcess && name.startsWith(`${machine}-`) && isAlive(Number(name.slice(machine.length + 1)));
}

/** Removes what killed jobs left in a folder. `ending` is a process of this machine that is about to be killed. */
export function removeLeftovers(folder: string, ending?: number): void {
  for (const name of ifPossible(() => readdirSync(folder)) ?? []) {
    const owner = partialName.exec(name)?.groups;
    if (!owner) continue;
    const [path, pid] = [join(folder, name), Number(owner.pid)];
    // Another user's may not be ours to remove.
    ifPossible(() => {
      const isAbandoned =
        owner.machine === machine && !existsSync(join(path, journalName))
          ? pid === ending || !isAlive(pid)
          : Date.now() - lstatSync(path).ctimeMs > abandonedAfterMs;
      if (isAbandoned) rmSync(path, { recursive: true });
    });
  }
}

export interface KeptFolder {
  folder: string;
  /** Its job is still running. */
  isInUse: boolean;
}

function wasWrittenLately(folder: string): boolean {
  const changed = (name: string): number => ifPossible(() => lstatSync(join(folder, name)).mtimeMs) ?? 0;
  return ['.', journalName, 'output'].some((name) => Date.now() - changed(name) < silentAfterMs);
}

/** The folders of long jobs that wrote to `target`, or to a name that starts alike. */
export function keptFolders(target: string): KeptFolder[] {
  const start = startOfPartials(target);
  return (ifPossible(() => readdirSync(dirname(target))) ?? []).flatMap((name) => {
    const owner = name.startsWith(start) && partialName.exec(name)?.groups;
    const folder = owner ? join(dirname(target), name) : '';
    if (!owner || !existsSync(join(folder, journalName))) return [];
    const isElsewhere = owner.machine !== machine;
    const isInUse = isElsewhere ? owner.machine !== noMachine && wasWrittenLately(folder) : isAlive(Number(owner.pid));
    return { folder, isInUse };
  });
}
