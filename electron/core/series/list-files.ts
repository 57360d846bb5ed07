import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { joinInput, splitInput, type Input } from '../files/inputs.ts';
import { reading } from '../files/system-errors.ts';
import { unsupported } from '../formats/refusals.ts';
import { isImageFile } from '../formats/open-images.ts';
import { native } from '../native/module.ts';

/** Groups the names that differ only in their numbers. */
function groupByPattern(names: string[]): string[][] {
  const groups = new Map<string, string[]>();
  let group: string[] = [];
  // Most names are like the one before, and matching is far quicker than replacing.
  let isAlike: RegExp | undefined;
  for (const name of names) {
    if (!isAlike?.test(name)) {
      const pattern = name.replace(/[^\w\s/]/g, '\\$&').replace(/\d+/g, '\\d+');
      group = groups.get(pattern) ?? [];
      groups.set(pattern, group);
      isAlike = group.length > 0 ? new RegExp(`^${pattern}$`) : undefined;
    }
    group.push(name);
  }
  return [...groups.values()];
}

/** frame_9 comes before frame_10, in every locale. */
const numericOrder = new Intl.Collator('en', { numeric: true });

/** Whether names of one pattern, sorted as plain text, are in numeric order too. Sorting them again is slow. */
function isPadded(names: string[]): boolean {
  const [first = '', last = ''] = [names[0], names.at(-1)];
  const withoutNumber = (name: string): string => name.replace(/\d+(?=(\.[a-z]\w*)*$)/i, '');
  return withoutNumber(first) === withoutNumber(last) && names.every((name) => name.length === first.length);
}

export interface Listing {
  /** In numeric order. */
  files: string[];
  /** The same files, by the pattern of their names. */
  groups: string[][];
}

function listingOf(files: string[]): Listing {
  files.sort(numericOrder.compare);
  return { files, groups: groupByPattern(files) };
}

function listFolder({ file: folder, dataset, options }: Input): Listing {
  const all = groupByPattern(native.listFolder(resolve(folder).replace(/\/?$/, '/')).split('\0').slice(0, -1));
  // A file that is named like the frames but is none is a damaged frame, not a note lying beside them.
  const groups = options?.shape
    ? all.sort((a, b) => b.length - a.length).slice(0, 1)
    : all.filter((group) => group.some(isImageFile));
  const [first] = groups;
  if (!first) throw unsupported(folder, 'holds no image file of a format that Fiducial knows');
  const suffix = joinInput({ file: '', dataset, options });
  const files = groups.length > 1 ? groups.flat() : first;
  const inputs = suffix ? files.map((path) => path + suffix) : files;
  return groups.length === 1 && isPadded(first) ? { files: inputs, groups: [inputs] } : listingOf(inputs);
}

/** The files of a series, with folders opened. */
export function listSeries(inputs: string[]): Listing {
  const listings = inputs.map((input) => {
    const parts = splitInput(input);
    const isFolder = reading(parts.file, () => statSync(parts.file)).isDirectory();
    return isFolder ? listFolder(parts) : { files: [input], groups: [[input]] };
  });
  const [only] = listings;
  return only && listings.length === 1 ? only : listingOf(listings.flatMap(({ files }) => files));
}

export const listFiles = (inputs: string[]): string[] => listSeries(inputs).files;

/** Names the files that a run of consecutive numbers lacks. A selection of every n-th file lacks none. */
export function gapsInNumbering(files: string[]): string[] {
  const { file: one } = splitInput(files[0] ?? '');
  const [, before = '', first = '', ending = ''] = /^(.*?)(\d+)((?:\.[a-z]\w*)*)$/i.exec(one) ?? [];
  const after = ending + (files[0]?.slice(one.length) ?? '');
  const numberOf = (file = ''): number => Number(file.slice(before.length, file.length - after.length));
  const absent = numberOf(files.at(-1)) - Number(first) + 1 - files.length;
  if (!(absent > 0 && absent < files.length / 2) || !files.every((file) => file.startsWith(before))) return [];
  const index = files.findIndex((file, at) => numberOf(file) !== Number(first) + at);
  const name = before + String(Number(first) + index).padStart(first.length, '0') + ending;
  const others = absent > 1 ? `, as are ${absent - 1} more` : '';
  return [`${name}: is absent from the numbered files${others}. The frames are numbered without a gap.`];
}

/** A dark or a mask that lies among a folder's frames would otherwise pass for one of them. */
export function mixedNames(inputs: string[], groups: string[][]): string[] {
  const [folder = ''] = inputs;
  const kinds = inputs.length === 1 ? groups : [];
  if (kinds.length < 2) return [];
  const names = kinds.slice(0, 5).map(([first = '']) => basename(splitInput(first).file));
  return [
    `${folder}: its images have ${kinds.length} kinds of name (${names.join(', ')}), and all are taken as one series.`,
  ];
}
