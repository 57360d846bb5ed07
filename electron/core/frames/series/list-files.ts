import { basename, resolve } from 'node:path';
import { formatInput, wholeFile, type Input } from '../../../model/input.ts';
import { warning, type Notice } from '../../../model/notice.ts';
import { lostLetter, namesIn, statSync, withLostLetters } from '../../base/files/on-disk.ts';
import { reading } from '../../base/files/system-errors.ts';
import { native } from '../../base/native/addon.ts';
import { isImageFile, withoutImages } from './open-images.ts';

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

/** Whether names of one pattern, sorted as plain text, are in numeric order too. Sorting them again is slow. */
function isPadded(names: string[]): boolean {
  const [first = '', last = ''] = [names[0], names.at(-1)];
  const withoutNumber = (name: string): string => name.replace(/\d+(?=(\.[a-z]\w*)*$)/i, '');
  return withoutNumber(first) === withoutNumber(last) && names.every((name) => name.length === first.length);
}

export interface Listing {
  /** In numeric order. */
  files: Input[];
  /** The same files, by the pattern of their names. */
  groups: Input[][];
}

function listingOf(inputs: Input[]): Listing {
  const names = inputs.map(formatInput);
  // As a shell's wildcard gives them.
  const isSorted = names.every((name, at) => (names[at - 1] ?? '') < name);
  if (isSorted && isPadded(names) && groupByPattern(names).length === 1) return { files: inputs, groups: [inputs] };

  const byName = new Map(names.map((name, at) => [name, inputs[at]]));
  // frame_9 comes before frame_10, in every locale.
  names.sort(new Intl.Collator('en', { numeric: true }).compare);
  const named = (some: string[]): Input[] =>
    some.map((name) => byName.get(name)).filter((input) => input !== undefined);
  return { files: named(names), groups: groupByPattern(names).map(named) };
}

function pathsIn(folder: string): string[] {
  const paths = native.listFolder(folder);
  if (!paths.includes(lostLetter)) return paths.split('\0').slice(0, -1);
  return namesIn(folder)
    .flatMap((name) => (name.startsWith('.') ? [] : folder + name))
    .sort();
}

function listFolder({ file: folder, ...choice }: Input): Listing {
  const all = groupByPattern(pathsIn(resolve(folder).replace(/\/?$/, '/')));
  // A file that is named like the frames but is none is a damaged frame, not a note lying beside them.
  const groups = choice.read?.shape
    ? all.sort((a, b) => b.length - a.length).slice(0, 1)
    : all.filter((group) => group.some(isImageFile));
  const [first] = groups;
  if (!first) throw withoutImages(folder, all);

  const files = groups.length > 1 ? groups.flat() : first;
  const inputs = files.map(Object.keys(choice).length > 0 ? (file) => ({ file, ...choice }) : wholeFile);
  return groups.length === 1 && isPadded(first) ? { files: inputs, groups: [inputs] } : listingOf(inputs);
}

/** The files of a series, with folders opened. */
export function listSeries(inputs: Input[]): Listing {
  // One call for all is far quicker than one for each.
  if (native.arePlainFiles(inputs.map(({ file }) => file).join('\0'))) return listingOf(inputs);
  const listings = inputs.map((given) => {
    // As when it was dropped on the window.
    const input = given.file.includes(lostLetter) ? { ...given, file: withLostLetters(given.file) } : given;
    const isFolder = reading(input.file, () => statSync(input.file)).isDirectory();
    return isFolder ? listFolder(input) : { files: [input], groups: [[input]] };
  });
  const [only] = listings;
  return only && listings.length === 1 ? only : listingOf(listings.flatMap(({ files }) => files));
}

export const listFiles = (inputs: Input[]): Input[] => listSeries(inputs).files;

/** Names the files that a row of consecutive numbers lacks. A selection of every n-th file lacks none. */
export function gapsInNumbering(inputs: Input[]): Notice[] {
  const one = inputs[0]?.file ?? '';
  const [, before = '', first = '', ending = ''] = /^(.*?)(\d+)((?:\.[a-z]\w*)*)$/i.exec(one) ?? [];

  const numberOf = ({ file }: Input = wholeFile('')): number =>
    Number(file.slice(before.length, file.length - ending.length));
  const absent = numberOf(inputs.at(-1)) - Number(first) + 1 - inputs.length;
  if (!(absent > 0 && absent < inputs.length / 2) || !inputs.every(({ file }) => file.startsWith(before))) return [];
  const index = inputs.findIndex((input, at) => numberOf(input) !== Number(first) + at);
  const name = before + String(Number(first) + index).padStart(first.length, '0') + ending;
  const others = absent > 1 ? `, as are ${absent - 1} more` : '';
  return [
    warning('file-absent', `is absent from the numbered files${others}. The frames are numbered without a gap.`, {
      file: name,
    }),
  ];
}

/** A dark or a mask that lies among a folder's frames would otherwise pass for one of them. */
export function mixedNames(inputs: Input[], groups: Input[][]): Notice[] {
  const kinds = inputs.length === 1 ? groups : [];
  if (kinds.length < 2) return [];
  const names = kinds.slice(0, 5).map(([first]) => basename(first?.file ?? ''));
  return [
    warning(
      'mixed-names',
      `its images have ${kinds.length} kinds of name (${names.join(', ')}), and all are taken as one series. Choose the files of one kind.`,
      { file: inputs[0]?.file },
    ),
  ];
}
