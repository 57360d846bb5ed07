// Keeps a folder from mixing two exports. A mask or a dark does not say who wrote it, and a user may have edited
// XDS.INP. So each export's digests are noted in Fiducial's own folder, and only a file that still has its digest goes.
import { readFileSync } from 'node:fs';
import { readdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { FiducialError, toFailure } from '../../model/errors.ts';
import { listed } from '../../model/text/words.ts';
import { inputsAmong, type Guard } from '../base/files/guard.ts';
import { hashBytes, hashFile, statFileSync } from '../base/files/hashing.ts';
import { isOwnOutput, startOf } from '../base/files/own-files.ts';
import { targetOf } from '../base/files/partial-files.ts';
import { makeDirectory, publishInHome } from '../base/files/publish.ts';
import { fiducialHome } from '../base/home.ts';

/** Digests by file name. */
const noteSchema = z.record(z.string(), z.string());
export type ExportNote = z.infer<typeof noteSchema>;

/** What the files of an export are called, for one of which there is no note. */
const exportNames = [
  /^(mask|dark|flat|solid-angle)\.(tif|edf|npy)$/,
  /^mask\.(mask|msk|phil|h5|immask)$/,
  /^(instrument\.yml|valid-pixels(-\d+)?\.npy)$/,
  /^goniometer\.(json|spline|detector\.h5)$/,
  /^geometry\.(poni|spline|detector\.h5|geom|expt|phil|imctrl|par)$/,
  /^(recipe\.json|distortion\.spline|fit2d\.txt|XDS\.INP|pixels\.mask|calibration\.nxs|pedestals\.res\.h5)$/,
];

/** An export signs its text files and its NeXus file. DIALS indents a file of its own. */
const showsExport = (file: string): boolean =>
  file.endsWith('.nxs')
    ? isOwnOutput(file)
    : /^([#!;] Written by Fiducial\b(?! for warped)|#Fiducial_1 |\{"__id__":"ExperimentList",)/.test(startOf(file));

const notePath = (directory: string): string =>
  join(fiducialHome(), 'exports', `${hashBytes(targetOf(directory)).slice(0, 32)}.json`);

function readNote(directory: string): Map<string, string> {
  try {
    return new Map(Object.entries(noteSchema.parse(JSON.parse(readFileSync(notePath(directory), 'utf8')))));
  } catch {
    return new Map();
  }
}

/** Without a note a later export removes nothing, so one that cannot be kept is no reason to fail. */
export async function keepNote(directory: string, note: ExportNote): Promise<void> {
  const path = notePath(directory);
  try {
    await makeDirectory(dirname(path));
    await publishInHome([{ path, write: (file) => writeFile(file, JSON.stringify(note)) }]);
  } catch (error) {
    if (toFailure(error).code !== 'cannot-write') throw error;
  }
}

/** The files of an earlier export that one of these `paths` would leave standing, and that have to go with it. */
export async function supersededFiles(directory: string, paths: string[], guard: Guard): Promise<string[]> {
  const note = readNote(directory);
  const present = (await readdir(directory).catch(() => []))
    .filter((name) => note.has(name) || exportNames.some((pattern) => pattern.test(name)))
    .map((name) => ({ name, path: join(directory, name), digest: note.get(name) }))
    .filter(({ path }) => statFileSync(path));
  const inputs = inputsAmong(
    present.map(({ path }) => path),
    guard,
  );
  const holdsUnnoted = present.some(({ path, digest }) => digest === undefined && showsExport(path));
  const left = present.filter(
    ({ path, digest }) =>
      !paths.includes(path) && (digest !== undefined || showsExport(path) || (holdsUnnoted && !inputs.includes(path))),
  );
  const inDoubt: string[] = [];
  for (const { name, path, digest } of left) {
    if (inputs.includes(path) || digest !== (await hashFile(path).catch(() => ''))) inDoubt.push(name);
  }
  if (inDoubt.length > 0) {
    throw new FiducialError(
      'cannot-write',
      `${directory}: holds an earlier export, of which ${listed(inDoubt)} would stay beside the new files. ` +
        'Fiducial removes no file that may be yours or that the work uses. Choose another folder, or clear this one.',
    );
  }
  return left.map(({ path }) => path);
}

/** Whether each of these files that is there is just as the last export into the folder left it. */
export async function areAsExported(directory: string, paths: string[]): Promise<boolean> {
  const note = readNote(directory);
  for (const path of paths.filter((each) => statFileSync(each)))
    if (note.get(basename(path)) !== (await hashFile(path).catch(() => ''))) return false;
  return true;
}
