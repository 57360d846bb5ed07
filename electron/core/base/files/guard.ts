// What may be written where. Every file that a user names passes these checks on its way through `publish`.
import { closeSync, existsSync, openSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { FiducialError } from '../../../model/errors.ts';
import { statFileSync } from './hashing.ts';
import { partialPath, removeLeftovers, targetOf } from './partial-files.ts';
import { writing } from './system-errors.ts';

export interface Guard {
  /** The user's word that a file which is in the way may go. */
  overwrite?: boolean;
  /** The files of the work, which nothing replaces. Listing them may take long, and is needed only if one is in the way. */
  inputs?: () => string[];
  /** Why a file may not go without the user's word, or undefined if it may. By default none may. */
  reasonToKeep?: (file: string) => string | undefined;
  /** Once it is raised, no output takes its place. */
  signal?: AbortSignal;
}

const mostObjections = 12;

export const withInputs = (guard: Guard, more: () => string[]): Guard => ({
  ...guard,
  inputs: () => (guard.inputs?.() ?? []).concat(more()),
});

/** The same for every name of a file, whether by a hard or a symbolic link. */
function identityOf(path: string): string | undefined {
  const stats = statFileSync(path);
  return stats && `${stats.dev}:${stats.ino}`;
}

export function inputsAmong(paths: string[], { inputs }: Guard): string[] {
  const present = paths.filter((path) => identityOf(path) !== undefined);
  const taken = new Set(present.length > 0 ? inputs?.().map(identityOf) : []);
  return present.filter((path) => taken.has(identityOf(path)));
}

function requireWritable(path: string): void {
  const target = targetOf(path);
  if (!existsSync(dirname(target))) {
    throw new FiducialError('cannot-write', `${path}: cannot be written, as there is no folder ${dirname(target)}.`);
  }
  writing(path, () => {
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
      throw new FiducialError('cannot-write', `${path}: exists and is not a plain file.`);
    }
    // Permissions do not tell: a server or a quota has the last word.
    const probe = partialPath(target);
    closeSync(openSync(probe, 'wx'));
    rmSync(probe);
  });
}

/** Refuses what no word of the user's can allow. `seen` has the targets of the work's other outputs, and takes these. */
export function requirePlaces(paths: string[], guard: Guard, seen = new Set<string>()): void {
  const [input] = inputsAmong(paths, guard);
  if (input !== undefined) {
    throw new FiducialError('cannot-write', `${input}: is an input of this work, and so is never replaced.`);
  }
  const twice = paths.map(targetOf).find((target) => seen.size === seen.add(target).size);
  if (twice !== undefined) throw new FiducialError('bad-option', `${twice}: is named for two outputs.`);
  // What killed jobs left may be what fills the disk.
  for (const folder of new Set(paths.map((path) => dirname(targetOf(path))))) removeLeftovers(folder);
  paths.forEach(requireWritable);
}

/** Refuses what needs the user's word and lacks it. An empty file, as `mktemp` makes, holds nothing to lose. */
export function requireReplaceable(
  paths: string[],
  { overwrite, reasonToKeep }: Guard,
  superseded: string[] = [],
): void {
  if (overwrite) return;
  const objections = paths.flatMap((path) => {
    if (!statFileSync(path)?.size) return [];
    const reason = reasonToKeep ? reasonToKeep(path) : 'already exists with other content';
    return reason === undefined ? [] : `${path}: ${reason}.`;
  });
  objections.push(...superseded.map((path) => `${path}: belongs to the earlier output, and would be removed.`));
  const more = objections.length > mostObjections ? ` So it is with ${objections.length - mostObjections} more.` : '';
  if (objections.length > 0)
    throw new FiducialError('file-exists', objections.slice(0, mostObjections).join(' ') + more);
}
