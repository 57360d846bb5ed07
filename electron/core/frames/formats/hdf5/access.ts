import { basename, dirname, isAbsolute, posix, resolve } from 'node:path';
import { existsSync, realpathSync } from '../../../base/files/on-disk.ts';
import type { Hdf5File, Hdf5Location } from '../../../base/native/file-types.ts';
import { native } from '../../../base/native/addon.ts';

export function withHdf5<T>(file: string, use: (opened: Hdf5File) => T): T {
  const opened = native.openHdf5(file);
  try {
    return use(opened);
  } finally {
    opened.close();
  }
}

/**
 * The file that a link in `from` names. Series get moved, so an absolute name is also looked for beside `from`.
 * These are places that libhdf5 tries too, except its last: the working directory may hold another series' file.
 */
export function linkedFile(from: string, name: string): string {
  if (name === '.') return from;
  const asWritten = resolve(dirname(from), name);
  if (existsSync(asWritten)) return asWritten;
  const beside = [from, realpathSync(from)].map((file) =>
    resolve(dirname(file), isAbsolute(name) ? basename(name) : name),
  );
  return beside.find((file) => existsSync(file)) ?? asWritten;
}

export const absentFile = (file: string): string => `${file}: this data file is missing`;

type Links = Map<string, Hdf5Location | undefined>;
const listedGroups = new WeakMap<Hdf5File, Map<string, Links>>();

/** A group's links by name, with the target of each external one. A group is listed only once. */
function linksIn(opened: Hdf5File, group: string): Links {
  const groups = listedGroups.get(opened) ?? new Map<string, Links>();
  const links =
    groups.get(group) ??
    new Map((opened.node(group)?.isGroup ? opened.links(group) : []).map(({ name, external }) => [name, external]));
  listedGroups.set(opened, groups.set(group, links));
  return links;
}

/** Where `path` leads if it is an external link. */
export function externalTarget(opened: Hdf5File, file: string, path: string): Hdf5Location | undefined {
  const external = linksIn(opened, posix.dirname(path)).get(posix.basename(path));
  return external && { file: linkedFile(file, external.file), dataset: posix.join('/', external.dataset) };
}

/** The same file, which adds to `files` wherever a list or a single value that is asked for lies in another. */
export function notingOtherFiles(opened: Hdf5File, files: Set<string>): Hdf5File {
  const node: Hdf5File['node'] = (path) => {
    const found = opened.node(path);
    if (found?.otherFile && found.shape.length < 2) files.add(resolve(found.otherFile));
    return found;
  };
  return { ...opened, node };
}

export function childPaths(opened: Hdf5File, group: string): string[] {
  return [...linksIn(opened, group).keys()].map((name) => posix.join(group, name));
}

export function textAttribute(opened: Hdf5File, path: string, name: string): string | undefined {
  const value = opened.node(path)?.attributes[name]?.[0];
  return typeof value === 'string' ? value : undefined;
}

export function numberAt(opened: Hdf5File, path: string): number | undefined {
  const value = opened.node(path)?.values[0];
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

/** Those children of any of the parents that are of one of these NeXus classes. */
export const groupsOfClass = (opened: Hdf5File, parents: string[], ...classes: string[]): string[] =>
  parents
    .flatMap((parent) => childPaths(opened, parent))
    .filter((path) => classes.includes(textAttribute(opened, path, 'NX_class') ?? ''));
