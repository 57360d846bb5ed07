// Which files belong to which panel, as far as their names tell.
import { basename, dirname, join } from 'node:path';
import { FiducialError } from '../../../model/errors.ts';
import { formatInput, type Input } from '../../../model/input.ts';
import { namesIn } from '../../base/files/on-disk.ts';
import { reading } from '../../base/files/system-errors.ts';

export interface PanelFiles {
  /** From the top of the array down. */
  names: string[];
  /** For each panel, its files in the order of time. */
  files: Input[][];
}

/** A file's panel, and the rest of its name, which the files of one frame have in common. */
export interface Told {
  panel: string;
  rest: string;
}
type Telling = (written: string) => Told | undefined;

interface Grouping extends PanelFiles {
  rests: string[][];
}

/** What detectors and people write before the number of a panel. */
const panelWord = /^(m|mod|module|p|panel|d|det|detector|bank|q|quad|ge|ff|dexela|agipd|lpd|dssc|jngfr|jf)[_-]?\d+$/i;

export const panelRefusal = (input: Input | undefined, cause: string): FiducialError =>
  new FiducialError('bad-option', `${input?.file ?? ''}: ${cause}.`, { setting: 'panelFiles' });

/** Cuts at each number, with the word before it, and at each other word. Those are at the odd places. */
const wordsIn = (written: string): string[] => written.split(/([a-z]+[_-]?\d+|[a-z]+|\d+)/i);

const atWord =
  (place: number): Telling =>
  (written) => {
    const words = wordsIn(written);
    const panel = words.at(place);
    return panel === undefined ? undefined : { panel, rest: words.with(place, '*').join('') };
  };

/** The panel's word may come again, as in `ge1/scan_7.ge1`. Folders may differ in more than one word. */
const byFolder: Telling = (written) => ({ panel: dirname(written), rest: basename(written) });
const byPattern: Telling = (written) => ({
  panel: written.replace(/\d+/g, '#'),
  rest: written.match(/\d+/g)?.join() ?? '',
});

export function groupedBy(files: Input[], tell: Telling): Grouping | undefined {
  const panels = new Map<string, { files: Input[]; rests: string[] }>();
  for (const input of files) {
    const told = tell(formatInput(input));
    if (!told) return undefined;
    const panel = panels.get(told.panel) ?? { files: [], rests: [] };
    panels.set(told.panel, panel);
    panel.files.push(input);
    panel.rests.push(told.rest);
  }
  const sorted = [...panels].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  return {
    names: sorted.map(([name]) => basename(name)),
    files: sorted.map(([, panel]) => panel.files),
    rests: sorted.map(([, panel]) => panel.rests),
  };
}

/** One file too few would put the panels of different moments into one frame from there on. */
export function requireComplete({ names, files, rests }: PanelFiles & Partial<Grouping>): void {
  const sets = (rests ?? []).map((own) => new Set(own));
  const areAlike = sets.slice(1).some((set) => rests?.[0]?.some((rest) => set.has(rest)));
  for (const [panel, own] of areAlike ? (rests ?? []).entries() : []) {
    for (const [at, rest] of own.entries()) {
      const lacking = sets.findIndex((set) => !set.has(rest));
      if (lacking < 0) continue;
      const cause = `the panel ${names[lacking]} has no file to go with this one of ${names[panel]}`;
      throw panelRefusal(files[panel]?.[at], `${cause}. Each frame needs a file of every panel`);
    }
  }
  const other = files.findIndex(({ length }) => length !== files[0]?.length);
  if (other < 0) return;
  const counts = `the panel ${names[other]} has ${files[other]?.length} files, but ${names[0]} has ${files[0]?.length}`;
  throw panelRefusal(files[other]?.[0], `${counts}. Each frame needs a file of every panel`);
}

/** Undefined if there is none, or if the names leave a choice. */
function onlyOne(groupings: Grouping[]): Grouping | undefined {
  const isSame = (a: Grouping, b: Grouping): boolean =>
    a.files.every((own, panel) => own.every((input, at) => input.file === b.files[panel]?.[at]?.file));
  const isNamed = ({ names }: Grouping): boolean => names.every((name) => panelWord.test(name));
  const [first, ...others] = groupings.some(isNamed) ? groupings.filter(isNamed) : groupings;
  return first && others.every((other) => isSame(first, other)) ? first : undefined;
}

/** Counted from the end, since folders may lie at different depths. */
function placesOfWords(input: Input): number[] {
  const { length } = wordsIn(formatInput(input));
  return Array.from({ length: (length - 1) / 2 }, (_, word) => -2 * (word + 1));
}

/** Shares files, which are in the order of their names, among so many panels. */
export function panelsByName(files: Input[], count: number): PanelFiles {
  const [first = { file: '' }] = files;
  const fitting = (tellings: Telling[]): Grouping[] =>
    tellings.flatMap((tell) => groupedBy(files, tell) ?? []).filter(({ names }) => names.length === count);
  const byWords = fitting(placesOfWords(first).map(atWord));
  const found = byWords.length > 0 ? byWords : fitting([byFolder, byPattern]);
  const grouping = onlyOne(found);
  if (files.length === count) {
    const names = files.map((input, at) => {
      const panel = grouping?.files.findIndex(([own]) => own === input) ?? -1;
      return grouping?.names[panel] ?? `${basename(input.file)} (${at + 1})`;
    });
    return { names, files: files.map((input) => [input]) };
  }
  if (!grouping) {
    const cause =
      found.length > 0
        ? `tell ${count} panels apart in more than one way`
        : `have no number, word or folder that tells ${count} panels apart`;
    throw panelRefusal(first, `the names of these ${files.length} files ${cause}. Name them as in scan_0001_panel2`);
  }
  requireComplete(grouping);
  return grouping;
}

export function filesBeside(input: Input): Input[] {
  const folder = dirname(input.file);
  return reading(folder, () => namesIn(folder)).map((name) => ({ ...input, file: join(folder, name) }));
}

/** One file stands for those beside it whose names differ from its own in the panel's number alone. */
export function panelsBeside(input: Input, count: number): PanelFiles {
  const beside = filesBeside(input);
  const unnumbered = (word = ''): string => word.replace(/\d+/, '#');
  const groupings = placesOfWords(input).flatMap((place) => {
    const tell = atWord(place);
    const own = tell(formatInput(input));
    const alike = beside.filter((other) => {
      const told = tell(formatInput(other));
      return told?.rest === own?.rest && unnumbered(told?.panel) === unnumbered(own?.panel);
    });
    return (alike.length === count && groupedBy(alike, tell)) || [];
  });
  const grouping = onlyOne(groupings);
  if (grouping) return grouping;
  const cause = `is not one of exactly ${count} files whose names differ only in the number of their panel`;
  throw panelRefusal(input, `${cause}. Give all the files, or a folder that holds no others`);
}
