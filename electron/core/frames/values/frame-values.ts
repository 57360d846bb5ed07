// The numbers that each frame has besides its pixels, from its file or from a table.
import { FiducialError } from '../../../model/errors.ts';
import { shortNameOf, varies, type FrameValue } from '../../../model/frame-values.ts';
import { formatInput, type Input } from '../../../model/input.ts';
import type { Recipe } from '../../../model/recipe.ts';
import { listed } from '../../../model/text/words.ts';
import { countFrames, type OwnValue } from '../formats/format.ts';
import { checkStretches } from '../formats/stretches.ts';
import { listSeries } from '../series/list-files.ts';
import { openFrames } from '../series/stack-panels.ts';
import { openParts } from '../series/open-parts.ts';
import { addSideFiles, checkFrames, checkLength, type Series } from '../series/series.ts';
import { readTable } from './table.ts';

/** A series with all that its values are read from. */
export interface ValueSources {
  series: Series;
  inputs: Input[];
  table: FrameValue[];
  /** No other frames' values are needed, so they may be left as NaN. */
  only?: Recipe['series']['frames'];
}

interface FileValues {
  frames: number;
  values: OwnValue[];
}

const mostNamed = 12;
/** Of a longer series, outputs carry only what was asked for, since every file would have to be read twice. */
const mostFilesCarried = 1000;
const mostFilesListed = 5000;

/** While a series grows, its table may be behind it or ahead of it. */
export function tableFor(series: Series, file: string | null, isGrowing = false): FrameValue[] {
  if (file === null) return [];
  checkLength(series);
  const columns = readTable(file);
  const rows = columns[0]?.values.length ?? 0;
  if (rows === series.frames) return columns;
  if (isGrowing) return columns.map((column) => ({ ...column, values: padded(column.values, series.frames) }));
  const cause = `has ${rows} ${rows === 1 ? 'row' : 'rows'}, but ${series.name} has ${series.frames} ${series.frames === 1 ? 'frame' : 'frames'}`;
  throw new FiducialError('shape-mismatch', `${file}: ${cause}. It needs one row for each.`, { setting: 'values' });
}

const padded = (values: ArrayLike<number>, length: number): Float64Array =>
  Float64Array.from({ length }, (_, frame) => values[frame] ?? NaN);

function valuesIn(input: Input, wanted: string[] | undefined, isOneOfMany: boolean): FileValues {
  const { stretches, header, readValues } = openFrames(input, 'series', isOneOfMany);
  const frames = countFrames(checkStretches(stretches).stretches);
  const own = readValues?.(frames, wanted) ?? [];
  const isStated = header.exposure && !own.some(({ name }) => name === 'exposure');
  return {
    frames,
    values: isStated ? [{ name: 'exposure', unit: 's', values: header.exposure?.value ?? NaN }, ...own] : own,
  };
}

const partsOf = ({ inputs }: ValueSources): Input[] => openParts(listSeries(inputs), 'series').inputs;

/** So that a series that grows has only its new files read. */
const readSoFar = new WeakMap<Series, Map<string, Map<string, FileValues>>>();

/** Whether a long series has a file for each frame, and some of those need not be read. */
export const readsSomeFiles = ({ series, only }: Pick<ValueSources, 'series' | 'only'>): boolean =>
  Boolean(only) && series.files.length > mostFilesCarried && series.files.length === series.frames;

function fromFiles({ series, only }: ValueSources, parts: Input[], names: string[]): FrameValue[] {
  if (names.length === 0) return [];
  const range = readsSomeFiles({ series, only }) && parts.length === series.frames ? only : undefined;
  if (parts.length > 1 && !range) checkFrames(series);
  const byNames = readSoFar.get(series) ?? new Map<string, Map<string, FileValues>>();
  const known = byNames.get(names.join('\n')) ?? new Map<string, FileValues>();
  readSoFar.set(series, byNames.set(names.join('\n'), known));
  const found = new Map(
    names.map((name): [string, FrameValue] => [
      name,
      { name, source: 'file', values: new Float64Array(series.frames).fill(NaN) },
    ]),
  );
  const read: string[] = [];
  let first = range?.start ?? 0;
  for (const [index, input] of parts.entries()) {
    if (first >= (range?.end ?? series.frames)) break;
    if (range && index < range.start) continue;
    const file = known.get(formatInput(input)) ?? valuesIn(input, names, parts.length > 1);
    const own = file.values.filter(({ name }) => found.has(name));
    if (index < parts.length - 1) known.set(formatInput(input), { ...file, values: own });
    const frames = Math.min(file.frames, series.frames - first);
    for (const { name, unit, values, files = [] } of own) {
      read.push(...files);
      const value = found.get(name);
      if (value) value.unit ??= unit;
      if (typeof values === 'number') value?.values.fill(values, first, first + frames);
      else value?.values.set(padded(values, frames), first);
    }
    first += frames;
  }
  addSideFiles(series, read);
  return [...found.values()];
}

const namesIn = ([first]: Input[]): string[] =>
  first ? valuesIn(first, undefined, true).values.map(({ name }) => name) : [];

/** The table's columns, then what the series' first file has. */
function allValues(sources: ValueSources): FrameValue[] {
  const parts = partsOf(sources);
  return [...sources.table, ...fromFiles(sources, parts, namesIn(parts))];
}

/** For people to choose from. Of a long series, only the first file's values are read, so that the answer is quick. */
export function listedValues(sources: ValueSources): FrameValue[] {
  if (sources.series.files.length <= mostFilesListed) return allValues(sources);
  const parts = [sources.series.input];
  return [...sources.table, ...fromFiles(sources, parts, namesIn(parts))];
}

/** The exact name comes first, then any letter case, then a dataset's short name. */
function matchesOf(wanted: string, names: string[]): string[] {
  const isLike = (name: string): boolean => name.toLowerCase() === wanted.toLowerCase();
  const tests = [(name: string) => name === wanted, isLike, (name: string) => isLike(shortNameOf(name))];
  return tests.map((test) => names.filter(test)).find(({ length }) => length > 0) ?? [];
}

/** A column of the table outranks a value of the files that has the same name. */
export function valuesNamed(sources: ValueSources, wanted: string[]): FrameValue[] {
  const { series, table } = sources;
  const columns = table.map(({ name }) => name);
  const ofFiles = wanted.filter((name) => matchesOf(name, columns).length === 0);
  const parts = ofFiles.length > 0 ? partsOf(sources) : [];
  const known = namesIn(parts);
  const candidates = (name: string): string[] => (name.startsWith('/') ? [name] : matchesOf(name, known));
  const read = fromFiles(sources, parts, [...new Set(ofFiles.flatMap(candidates))]);
  return wanted.map((name) => {
    const [names, among] = ofFiles.includes(name) ? [candidates(name), read] : [matchesOf(name, columns), table];
    const [value, ...others] = among.filter((each) => names.includes(each.name));
    // NeXus files link one dataset under several names.
    const rivals = others.filter((other) => other.values.some((each, frame) => !Object.is(each, value?.values[frame])));
    if (value && rivals.length === 0 && (series.isBeingWritten || !value.values.every(Number.isNaN))) return value;
    const all = [...new Set([...columns, ...known.map(shortNameOf)])];
    const offered = all.length > mostNamed ? `${all.slice(0, mostNamed).join(', ')} and more` : listed(all);
    const cause =
      value && rivals.length > 0
        ? `has several frame values called "${name}": ${listed([value, ...rivals].map((each) => each.name))}. Name one`
        : `has no frame value "${name}". ${all.length > 0 ? `There ${all.length > 1 ? 'are' : 'is'} ${offered}. Any other` : 'It'} can come from a table`;
    throw new FiducialError('bad-option', `${series.source}: ${cause}.`, { setting: 'values' });
  });
}

/**
 * For an output: the table, the values in `used`, and whatever else differs from frame to frame. Of a series that
 * grows nobody knows yet what will differ, so `which` asks for all, or for those that were taken at its start.
 */
export function carriedValues(sources: ValueSources, used: FrameValue[], which?: 'all' | string[]): FrameValue[] {
  const { series, table } = sources;
  const isRead = series.frames > 1 && series.files.length <= mostFilesCarried;
  const known = [...used, ...table];
  const others = (): FrameValue[] => {
    if (which === undefined) return isRead ? allValues({ ...sources, table: [] }).filter(varies) : [];
    if (which === 'all') return allValues({ ...sources, table: [] });
    return fromFiles(
      sources,
      partsOf(sources),
      which.filter((name) => !known.some((value) => value.name === name)),
    );
  };
  const all = [...known, ...others()];
  return all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
}
