import { readdirSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { joinInput, splitInput } from '../files/inputs.ts';
import { reading } from '../files/system-errors.ts';
import { unsupported } from '../formats/format.ts';
import { isImageFile } from '../formats/open-images.ts';

/** Groups the names that differ only in their numbers. */
export function groupByPattern(names: string[]): string[][] {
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

/** Names of one length and one pattern sort alike as plain text, which is far quicker. */
function sortNumerically(names: string[], isOnePattern: boolean): string[] {
  const isPadded = isOnePattern && names.every((name) => name.length === names[0]?.length);
  const hasOneNumber = (first = '', last = ''): boolean =>
    first.replace(/\d+(?=\D*$)/, '') === last.replace(/\d+(?=\D*$)/, '');
  if (isPadded && hasOneNumber(names.sort()[0], names.at(-1))) return names;
  return names.sort(numericOrder.compare);
}

function listFolder(folder: string, isHeaderless: boolean): string[] {
  const names = reading(folder, () => readdirSync(folder)).filter((name) => !name.startsWith('.'));
  const prefix = resolve(folder).replace(/\/?$/, '/');
  const groups = groupByPattern(names);
  // A file that is named like the frames but is none is a damaged frame, not a note lying beside them.
  const frames = isHeaderless
    ? groups.sort((a, b) => b.length - a.length).slice(0, 1)
    : groups.filter((group) => group.some((name) => isImageFile(prefix + name)));
  if (frames.length === 0) throw unsupported(folder, 'holds no image file of a format that Fiducial knows');
  return sortNumerically(([] as string[]).concat(...frames), frames.length === 1).map((name) => prefix + name);
}

/** The files of a series in numeric order, with folders opened. */
export function listFiles(inputs: string[]): string[] {
  const opened = (input: string): string[] => {
    const { file, dataset, options } = splitInput(input);
    if (!reading(file, () => statSync(file)).isDirectory()) return [input];
    const suffix = joinInput({ file: '', dataset, options });
    return listFolder(file, options?.shape !== undefined).map((path) => path + suffix);
  };
  const [only] = inputs;
  return only !== undefined && inputs.length === 1 ? opened(only) : inputs.flatMap(opened).sort(numericOrder.compare);
}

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
export function mixedNames(inputs: string[], files: string[]): string[] {
  const [folder = ''] = inputs;
  const kinds = inputs.length === 1 && files.length > 1 ? groupByPattern(files) : [];
  if (kinds.length < 2) return [];
  const names = kinds.slice(0, 5).map(([first = '']) => basename(splitInput(first).file));
  return [
    `${folder}: its images have ${kinds.length} kinds of name (${names.join(', ')}), and all are taken as one series.`,
  ];
}
