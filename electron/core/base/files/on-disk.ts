// A name on disk is bytes, which older instruments wrote in Latin-1. Such a name is spelt with its own letters here,
// and these stand-ins for Node's functions find the file by them. native/io/on_disk.cpp does the same.
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { join } from 'node:path';
import { FiducialError } from '../../../model/errors.ts';
import { ifPossible } from './if-possible.ts';

/** What Node.js and Electron put for a byte that is not UTF-8. */
export const lostLetter = '\ufffd';

/** The path by which the system knows a file. */
export function onDisk(path: string): string | Buffer {
  if (!/[\x80-\xff]/.test(path) || fs.existsSync(path)) return path;
  return path.split(/(?=\/)/).reduce((folder, name) => {
    const asGiven = Buffer.concat([folder, Buffer.from(name)]);
    const isAsGiven = /[^ -\xff]/.test(name) || fs.existsSync(asGiven);
    return isAsGiven ? asGiven : Buffer.concat([folder, Buffer.from(name, 'latin1')]);
  }, Buffer.alloc(0));
}

const findingLatin1 = <Call extends (path: string, ...rest: never[]) => unknown>(call: Call): Call =>
  ((path, ...rest) => call(onDisk(path) as string, ...rest)) as Call;

export const existsSync = findingLatin1(fs.existsSync);
export const statSync = findingLatin1(fs.statSync);
export const readFileSync = findingLatin1(fs.readFileSync);

const spelt = (name: Buffer): string => name.toString(isUtf8(name) ? 'utf8' : 'latin1');

export function realpathSync(path: string): string {
  const names = fs.realpathSync.native(onDisk(path), 'latin1').split('/');
  return names.map((name) => spelt(Buffer.from(name, 'latin1'))).join('/');
}

const storedNames = (folder: string): Buffer[] => fs.readdirSync(onDisk(folder), 'buffer');

/** Its twin in UTF-8 would be read in its place. */
function speltIn(folder: string, name: Buffer): string {
  const text = spelt(name);
  if (isUtf8(name) || !fs.existsSync(Buffer.concat([Buffer.from(onDisk(folder)), Buffer.from(`/${text}`)])))
    return text;
  const cause = 'two files have this name, one in UTF-8 and one in Latin-1. Rename one';
  throw new FiducialError('unsupported-file', `${join(folder, text)}: ${cause}.`);
}

export const namesIn = (folder: string): string[] => storedNames(folder).map((name) => speltIn(folder, name));

/** Puts back the letters that an absolute path lost on its way through a command line or a dialog. */
export function withLostLetters(path: string): string {
  if (!path.includes(lostLetter)) return path;
  return path.split('/').reduce((folder, name) => {
    const stored = name.includes(lostLetter) ? ifPossible(() => storedNames(`${folder}/`)) : [];
    const found = (stored ?? []).filter((each) => each.toString() === name).map((each) => speltIn(`${folder}/`, each));
    if (found.length < 2) return `${folder}/${found[0] ?? name}`;
    const cause = `is not UTF-8, and could be ${found.slice(0, 2).join(' or ')}. Type its letters, or rename it`;
    throw new FiducialError('bad-option', `${folder}/${name}: ${cause}.`);
  });
}
