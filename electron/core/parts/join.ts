// The file that one job would have written, from the outputs of its parts.
import { FiducialError } from '../../model/errors.ts';
import type { Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import { bytesOf } from '../base/files/hashing.ts';
import { formatRecipe } from '../base/files/recipe-file.ts';
import { arrayTypes, type Hdf5Contents, type Hdf5Dataset, type Pixels } from '../base/native/file-types.ts';
import { lasting } from '../correct/record-history.ts';
import { withHdf5 } from '../frames/formats/hdf5/access.ts';
import { formatHistory, parseHistory } from '../frames/formats/history.ts';
import { openDataset, readStored } from '../frames/read-planes.ts';
import { extremesOf } from '../frames/series/file-facts.ts';
import { recipeOfParts, textIn, textPaths, withPositionsOf, type Part, type PartList } from './agreement.ts';
import type { DescribedDataset } from './part-record.ts';
import { requireMergeable } from './ranges.ts';

type Numeric = Exclude<DescribedDataset, { kind: 'text' }>;

const datasetIn = ({ datasets }: Part, wanted: string): DescribedDataset | undefined =>
  datasets.find(({ path }) => path === wanted);

/** Its frames or patterns. */
export const rowsIn = ({ datasets }: Part): number =>
  datasets.flatMap((dataset) => (dataset.kind === 'plane' ? dataset.shape : []))[0] ?? 0;

function numbersIn(file: string, path: string, length: number): Float64Array {
  const numbers = withHdf5(file, (opened) => opened.numbers(path, length));
  if (numbers.length === length) return numbers;
  throw new FiducialError('unreadable-file', `${file}: the dataset ${path} is damaged.`);
}

/** A part whose files state no exposure has no such column. */
export function joinedColumn(parts: Part[], path: string): Float64Array {
  const column = new Float64Array(parts.reduce((sum, part) => sum + rowsIn(part), 0)).fill(NaN);
  let row = 0;
  for (const part of parts) {
    if (datasetIn(part, path)) column.set(numbersIn(part.file, path, rowsIn(part)), row);
    row += rowsIn(part);
  }
  return column;
}

async function constantIn(part: Part, path: string): Promise<Pixels | undefined> {
  const dataset = datasetIn(part, path);
  if (dataset?.kind !== 'constant') return undefined;
  if (dataset.dtype !== 'float64') return readStored(openDataset(part.file, path));
  const length = dataset.shape.reduce((all, each) => all * each, 1);
  return numbersIn(part.file, path, length);
}

/** The bins of a detector that moves reach as far as its frames do, unless they are given. */
const axisNames: Partial<Record<string, string>> = {
  '/entry/data/radial': 'the radial range, which each has taken from its own frames. Give all the same range',
  '/entry/data/azimuthal': 'the range of azimuth, which each has taken from its own frames. Give all the same range',
  '/entry/data/across': 'the range across, which each has taken from its own frames. Give all the same range',
};

function requireSame(first: Part, other: Part, path: string, isSame: boolean): void {
  if (!isSame) requireMergeable(first.file, other.file, [axisNames[path] ?? path]);
}

async function sharedConstant([first, ...others]: PartList, { path, dtype, shape }: Numeric): Promise<Hdf5Dataset> {
  const data = await constantIn(first, path);
  for (const other of others) {
    const own = await constantIn(other, path);
    requireSame(first, other, path, !!data && !!own && Buffer.compare(bytesOf(data), bytesOf(own)) === 0);
  }
  return { path, dtype, shape, data };
}

function joinedHistory(parts: PartList, notices: Notice[]): string {
  const [{ file }] = parts;
  const history = parseHistory(textIn(file, textPaths.history), file);
  const stated = parts.flatMap(({ extremes }) => extremes);
  const [shortest, longest] = extremesOf(stated, 'exposure') ?? [];
  const varies = shortest && longest && longest.value > 1.01 * shortest.value;
  const placed = (recipe: Recipe): Recipe => withPositionsOf(parts, recipe);
  return formatHistory({
    ...history,
    corrections: history.corrections.map((correction) => ({ ...correction, recipe: placed(correction.recipe) })),
    recipe: placed(history.recipe),
    header: varies ? { ...history.header, exposure: undefined } : history.header,
    notices: lasting({ notices }),
  });
}

function joinedText(parts: PartList, path: string, notices: Notice[]): string {
  if (path === textPaths.recipe) return formatRecipe(recipeOfParts(parts));
  if (path === textPaths.history) return joinedHistory(parts, notices);
  const [first, ...others] = parts;
  const text = textIn(first.file, path);
  for (const other of others) requireSame(first, other, path, textIn(other.file, path) === text);
  return text;
}

/** All but the planes, which are left empty. */
export async function joinedContents(parts: PartList, file: string, notices: Notice[]): Promise<Hdf5Contents> {
  const [first] = parts;
  const rows = parts.reduce((sum, part) => sum + rowsIn(part), 0);
  const all = new Map(parts.toReversed().flatMap(({ datasets }) => datasets.map((each) => [each.path, each] as const)));
  const datasets: Hdf5Dataset[] = [];
  for (const [path, dataset] of all) {
    if (path === textPaths.notices) continue;
    if (dataset.kind === 'text') datasets.push({ path, text: joinedText(parts, path, notices) });
    else if (dataset.kind === 'constant') datasets.push(await sharedConstant(parts, dataset));
    else if (dataset.kind === 'column') {
      const dtype = dataset.dtype === 'int32' ? 'int32' : 'float64';
      datasets.push({ path, dtype, shape: [rows], data: new arrayTypes[dtype](joinedColumn(parts, path)) });
    } else {
      for (const part of parts) requireSame(first, part, path, datasetIn(part, path) !== undefined);
      const { dtype, shape, compress } = dataset;
      datasets.push({ path, dtype, shape: [rows, ...shape.slice(1)], compress });
    }
  }
  if (notices.length > 0) datasets.push({ path: textPaths.notices, text: JSON.stringify(notices) });
  const attributes = new Map(
    parts.flatMap((part) => part.attributes.map((each) => [`${each.path}@${each.name}`, each])),
  );
  return { file, datasets, attributes: [...attributes.values()], links: first.links };
}
