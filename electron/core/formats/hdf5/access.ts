import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, posix, resolve } from 'node:path';
import type { Hdf5File, Hdf5Location } from '../../native/file-types.ts';
import { native } from '../../native/module.ts';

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
  const beside = [from, realpathSync(from)].map((file) =>
    resolve(dirname(file), isAbsolute(name) ? basename(name) : name),
  );
  return [asWritten, ...beside].find((file) => existsSync(file)) ?? asWritten;
}

/** Where `path` leads if it is an external link. */
export function externalTarget(opened: Hdf5File, file: string, path: string): Hdf5Location | undefined {
  const parent = posix.dirname(path);
  if (!opened.node(parent)?.isGroup) return undefined;
  const external = opened.links(parent).find(({ name }) => name === posix.basename(path))?.external;
  return external && { file: linkedFile(file, external.file), dataset: posix.join('/', external.dataset) };
}

export function childPaths(opened: Hdf5File, group: string): string[] {
  return opened.node(group)?.isGroup ? opened.links(group).map(({ name }) => posix.join(group, name)) : [];
}

export function textAttribute(opened: Hdf5File, path: string, name: string): string | undefined {
  const value = opened.node(path)?.attributes[name]?.[0];
  return typeof value === 'string' ? value : undefined;
}

export function numberAt(opened: Hdf5File, path: string): number | undefined {
  const value = opened.node(path)?.values[0];
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}
