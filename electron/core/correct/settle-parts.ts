// Which of a geometry's parts the frames hold, where the detector has an image for each part.
import { basename, dirname } from 'node:path';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { holdsAllParts, inOneArray, namesOfParts, onlyPart, withPartsInOrder } from '../../model/geometry/parts.ts';
import { withReadOptions, type Input } from '../../model/input.ts';
import { conflict, note, noticesOf, type Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import { isSame } from '../../model/same.ts';
import { listed } from '../../model/text/words.ts';
import { listSeries } from '../frames/series/list-files.ts';
import { shapeOf, type Series } from '../frames/series/series.ts';
import { simplified } from '../instrument/files/geometry/simplified.ts';
import { bestByRings } from './find-orientation.ts';
import type { Preparer } from './preparer.ts';

type Settled = { recipe: Recipe; notices: Notice[] };

const wordsOf = (text: string): string =>
  ` ${(text.toLowerCase().match(/[a-z]+|\d+/g) ?? []).map((word) => word.replace(/^0+(?=\d)/, '')).join(' ')} `;

/** The one part whose name stands in the text as a word. A bare number may mean anything there. */
function partNamedIn(text: string, names: string[]): number | undefined {
  const found = names.flatMap((name, part) =>
    /[a-z]/i.test(name) && wordsOf(text).includes(wordsOf(name)) ? part : [],
  );
  return found.length === 1 ? found[0] : undefined;
}

const partOfFile = ({ file, dataset = '' }: Input, names: string[]): number | undefined =>
  partNamedIn(dataset, names) ?? partNamedIn(basename(file), names) ?? partNamedIn(basename(dirname(file)), names);

/** The files' names outrank their order. */
function withAllParts(recipe: Recipe, geometry: Geometry, series: Series, names: string[]): Settled {
  const files = series.header.panels?.names ?? [];
  const named = files.map((name) => partNamedIn(name, names) ?? -1);
  const isNamed = named.length > 0 && !named.includes(-1) && new Set(named).size === names.length;
  const order = isNamed ? named : names.map((_, part) => part);
  const pairs = order.slice(0, 8).map((part, at) => `${names[part]} is ${files[at] ?? `block ${at + 1} of the array`}`);
  const text = `has an image for each part: ${pairs.join(', ')}${order.length > 8 ? ', and so on' : ''}.`;
  return {
    recipe: { ...recipe, geometry: inOneArray(withPartsInOrder(geometry, order), shapeOf(series), series.parts) },
    notices: [note('part-chosen', text, { file: geometry.source })],
  };
}

/** As in [frames, modules, rows, columns]. Only CrystFEL describes one frame as [modules, rows, columns]. */
function hasAxisOfParts(
  { input, format, channels, channel, frames, files }: Series,
  { source }: Geometry,
  parts: number,
): boolean {
  if (format !== 'HDF5' || input.read?.channel !== undefined || channel !== undefined) return false;
  return channels ? channels.length === parts : frames === parts * files.length && /\.geom$/i.test(source);
}

/** What is not decided here is refused by whoever prepares the recipe, with the choices. */
export async function settleParts(recipe: Recipe, preparer: Preparer): Promise<Settled> {
  const { geometry } = recipe;
  const names = geometry ? namesOfParts(geometry.detector) : [];
  if (!geometry || names.length < 2) return { recipe, notices: [] };
  const { series } = await preparer.open(recipe.series);
  if (holdsAllParts(geometry.detector, shapeOf(series), series.parts ?? 1))
    return withAllParts(recipe, geometry, series, names);
  if (series.parts) return { recipe, notices: [] };

  const named = new Set(listSeries(recipe.series.files).files.map((input) => partOfFile(input, names)));
  if (named.size === names.length && !named.has(undefined)) {
    const files = recipe.series.files.map((input) => withReadOptions(input, { panels: names.length }));
    return isSame(files, recipe.series.files)
      ? { recipe, notices: [] }
      : settleParts({ ...recipe, series: { ...recipe.series, files } }, preparer);
  }
  if (named.size > 1) return { recipe, notices: [] };
  if (named.has(undefined) && hasAxisOfParts(series, geometry, names.length)) {
    const files = recipe.series.files.map((input) => withReadOptions(input, { channel: 'panels' }));
    return settleParts({ ...recipe, series: { ...recipe.series, files } }, preparer);
  }

  const parts = names.map((_, part) => simplified(onlyPart(geometry, part)));
  const fitting = parts.filter(({ detector }) => isSame(detector.shape, shapeOf(series)));
  const [[byName], byRings] = [named, fitting.length > 1 ? await bestByRings(recipe, fitting, preparer) : fitting[0]];
  const chosen = byName === undefined ? byRings : parts[byName];
  if (!chosen) return { recipe, notices: [] };
  const nameOf = (part: Geometry): string => names[parts.indexOf(part)] ?? '';
  const about = { file: geometry.source, setting: 'geometry' } as const;
  const evidence = fitting.length > 1 ? 'rings' : 'shape';
  const text =
    `describes the images ${listed(names.length > 8 ? [...names.slice(0, 7), 'more'] : names)}. The frames are taken for ` +
    `${nameOf(chosen)}, by their ${byName === undefined ? evidence : 'name'}. To choose, write ::${nameOf(chosen)} or another after this file's name.`;
  const doubt =
    byRings &&
    byRings !== chosen &&
    `the frames are named for ${nameOf(chosen)}, but their ${evidence} would make them ${nameOf(byRings)}.`;
  return {
    recipe: { ...recipe, geometry: chosen },
    notices: noticesOf(note('part-chosen', text, about), doubt ? conflict('part-chosen', doubt, about) : false),
  };
}
