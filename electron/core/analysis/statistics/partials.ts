import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { z } from 'zod';
import { corrections, type CorrectionKey } from '../../../model/corrections.ts';
import { FiducialError } from '../../../model/errors.ts';
import { formatRanges, framesIn, joinRanges, withoutRanges } from '../../../model/frame-ranges.ts';
import { formatInput } from '../../../model/input.ts';
import { conflict, warning, type Notice } from '../../../model/notice.ts';
import type { Recipe } from '../../../model/recipe.ts';
import { frameRangeSchema, type FrameRange } from '../../../model/recipe/maps.ts';
import { isSame } from '../../../model/same.ts';
import { dtypeSchema } from '../../../model/series.ts';
import type { Context } from '../../base/context.ts';
import { addToHash } from '../../base/files/hashing.ts';
import type { Publish } from '../../base/files/publish.ts';
import { recipeToJson, workFromJson } from '../../base/files/recipe-file.ts';
import { release } from '../../base/large-array.ts';
import { native } from '../../base/native/addon.ts';
import { runNative, type Control } from '../../base/native/run-native.ts';
import { numbersOf } from '../../correct/corrections/applied.ts';
import type { Prepared } from '../../correct/prepared.ts';
import {
  formatHistory,
  historyDataset,
  historyPlanes,
  parseHistory,
  type History,
} from '../../frames/formats/history.ts';
import { readJsonDataset, type Dataset } from '../../frames/maps-file.ts';
import { nexusContents, provenance } from '../../frames/nexus-output.ts';
import { readFrame } from '../../frames/read-frame.ts';
import { readOwn, readOwnWords } from '../../frames/read-planes.ts';
import { checkLength, planOfFirstFrame } from '../../frames/series/series.ts';
import { stampOfFiles } from '../../parts/identity.ts';
import { gapConflict, requireMergeable, requireNoOverlap } from '../../parts/ranges.ts';
import type { Reduced } from './reduced.ts';
import { wordsPerPixel, type Totals } from './totals.ts';

const group = '/entry/partial';
const layoutVersion = 1;

const descriptionSchema = z.object({
  layout: z.int(),
  rows: z.int().positive(),
  columns: z.int().positive(),
  dtype: dtypeSchema,
  seriesFrames: z.int(),
  /** The frames that were asked for, and those of them that were added. */
  range: frameRangeSchema,
  used: z.array(frameRangeSchema),
  /** Digests of what must agree among partials. Contents decide, because nodes may mount files at other paths. */
  agreement: z.record(z.string(), z.string()),
  /** Of the series' files. A partial of release 0.1 has none. */
  stamp: z.string().optional(),
  lineParts: z.array(z.enum(['offset', 'scale'])),
  checksum: z.string(),
  exposure: z.number().optional(),
  simulated: z.boolean(),
  recipe: z.unknown(),
  largestValid: z.number().optional(),
  /** The text of the frames' history. A partial of release 0.1 has none, and its recipe then stands in. */
  history: z.string().optional(),
});
type Description = Omit<z.infer<typeof descriptionSchema>, 'recipe'> & { file: string; recipe: Recipe };

function digest(...parts: unknown[]): string {
  const hash = createHash('sha256');
  for (const part of parts) {
    if (!ArrayBuffer.isView(part)) hash.update(JSON.stringify(part ?? null));
    else addToHash(hash, part);
  }
  return hash.digest('hex');
}

const checksumOf = ({ moments, line }: Totals): string => digest(moments, line.offset, line.scale);

/** The digest of a correction that is off. A partial that is older than the correction does not list it. */
const notApplied = digest(undefined);

function digestOf(key: CorrectionKey, prepared: Prepared): string {
  const { effect } = prepared.corrections.find((applied) => applied.key === key) ?? {};
  if (key !== 'jungfrau') return effect ? digest(...numbersOf(effect)) : notApplied;
  // How the modules are put together counts too, and partials hold it even while the conversion is off.
  const [pedestals, gains] = effect ? numbersOf(effect) : [];
  return digest(pedestals, gains, prepared.recipe.jungfrau.doublePixels, prepared.recipe.jungfrau.assembly);
}

async function agreementOf(prepared: Prepared): Promise<Record<string, string>> {
  const { series, validity, maps, recipe } = prepared;
  checkLength(series);
  const names = recipe.series.files.map((input) => basename(formatInput(input))).sort();
  return {
    'the series': digest(names, series.frames, series.dtype, await readFrame(planOfFirstFrame(series))),
    'the rules for invalid values (dummy, saturation, markers)': digest(validity),
    'the mask': digest(maps.mask.map((layers) => Math.min(layers, 1))),
    ...Object.fromEntries(corrections.map(({ key, name }) => [`the ${name}`, digestOf(key, prepared)])),
  };
}

export async function writePartial(
  file: string,
  prepared: Prepared,
  reduced: Reduced & { history: History },
  publish: Publish,
): Promise<void> {
  const { series, recipe } = prepared;
  const { totals, used, exposure, simulated, largestValid } = reduced;
  const { rows, columns, dtype, moments, line } = totals;
  const agreement = await agreementOf(prepared);
  const lineParts = (['offset', 'scale'] as const).filter((part) => line[part]);
  const description: z.infer<typeof descriptionSchema> = {
    ...{ layout: layoutVersion, rows, columns, dtype, seriesFrames: series.frames, used, lineParts },
    range: { start: recipe.series.frames?.start ?? 0, end: recipe.series.frames?.end ?? series.frames },
    agreement,
    stamp: stampOfFiles(series.listedFiles),
    largestValid,
    history: formatHistory(reduced.history),
    ...{ checksum: checksumOf(totals), exposure, simulated, recipe: recipeToJson(recipe) },
  };
  const datasets: Dataset[] = [
    { path: `${group}/description`, text: JSON.stringify(description) },
    { path: `${group}/moments`, dtype: 'uint64', shape: [rows, columns * wordsPerPixel(dtype)], data: moments },
    ...lineParts.map((part): Dataset => ({
      path: `${group}/${part}`,
      dtype: 'float32',
      shape: [rows, columns],
      data: line[part],
    })),
    ...provenance(recipe, prepared.notices),
  ];
  const write = (temporary: string): void => {
    native.writeHdf5(nexusContents({ file: temporary, datasets, simulated }));
  };
  await publish([{ path: file, write }], prepared.files);
}

function describe(file: string): Description {
  const description = readJsonDataset(file, `${group}/description`, descriptionSchema);
  if (description && description.layout === layoutVersion)
    return { ...description, file, recipe: workFromJson(description.recipe, file).recipe };
  const cause = description
    ? 'is a partial of another version of Fiducial'
    : 'is not a partial, nor an HDF5 file of patterns or frames that was made from a range of the series';
  throw new FiducialError('unsupported-file', `${file}: ${cause}. Write partials with the statistics job.`, {
    setting: 'partial',
  });
}

async function readTotals({ file, rows, columns, dtype, lineParts, checksum }: Description): Promise<Totals> {
  const pixels = rows * columns;
  const moments = await readOwnWords(file, `${group}/moments`, [rows, columns * wordsPerPixel(dtype)]);
  const totals: Totals = { rows, columns, dtype, moments, line: {} };
  for (const part of lineParts) totals.line[part] = await readOwn(file, `${group}/${part}`, Float32Array, pixels);
  if (checksumOf(totals) === checksum) return totals;
  throw new FiducialError('unreadable-file', `${file}: is damaged, for its sums do not match their checksum.`);
}

function requireAgreement(first: Description, other: Description): void {
  if (first.rows !== other.rows || first.columns !== other.columns) {
    const shapes = `${other.rows} × ${other.columns} pixels, but ${first.file} is ${first.rows} × ${first.columns}`;
    throw new FiducialError('shape-mismatch', `${other.file}: is ${shapes}.`);
  }
  const differing = Object.keys({ ...first.agreement, ...other.agreement }).filter(
    (what) => (first.agreement[what] ?? notApplied) !== (other.agreement[what] ?? notApplied),
  );
  requireMergeable(first.file, other.file, differing);
}

/** One that `reduce` repeats the merged result with. */
function recipeOf({ recipe, seriesFrames }: Description, used: FrameRange[]): Recipe {
  const leftOut = withoutRanges([{ start: 0, end: seriesFrames }], used);
  return {
    ...recipe,
    series: { ...recipe.series, frames: null },
    maps: { ...recipe.maps, statistics: { ...recipe.maps.statistics, leftOut } },
  };
}

/** The recipe of the whole series that the partials are parts of. */
export function recipeOfPartials(files: string[]): Recipe {
  const partials = files.map(describe).sort((a, b) => a.range.start - b.range.start);
  if (!partials[0]) throw new FiducialError('bad-option', 'No partials were given.');
  return recipeOf(partials[0], joinRanges(partials.flatMap(({ used }) => used)));
}

/** Partials hold no more of the maps than their straight line. */
function recordOf(
  { history, file, used, recipe }: Description,
  { rows, columns, line }: Totals,
  frames: number,
): Dataset[] {
  if (history === undefined) return [];
  const own = parseHistory(history, file);
  const data = recipe.jungfrau.enabled ? undefined : line.scale?.map((scale) => 1 / scale);
  return [
    historyDataset({ ...own, oneCount: (own.oneCount * framesIn(used)) / frames }),
    ...(data ? [{ path: historyPlanes.divisor, dtype: 'float32' as const, shape: [rows, columns], data }] : []),
  ];
}

/** Holds two partials in memory, however many there are. */
async function addUp(first: Description, others: Description[], control: Control): Promise<Totals> {
  const totals = await readTotals(first);
  for (const other of others) {
    const { dtype, moments } = await readTotals(other);
    await runNative(native.mergeMoments, { dtype, total: totals.moments, part: moments }, control);
    release(moments);
  }
  return totals;
}

/** For partials that are known to be the parts of one job. */
export function sumOfPartials([first = '', ...others]: string[], control: Control): Promise<Totals> {
  return addUp(describe(first), others.map(describe), control);
}

/** Copies at other paths have times of their own, so only those that read the same path are compared. */
function rewrittenNotices(partials: Description[]): Notice[] {
  const firstAt = new Map<string, Description>();
  for (const partial of partials.filter(({ stamp }) => stamp !== undefined)) {
    const place = JSON.stringify(partial.recipe.series.files);
    const first = firstAt.get(place) ?? partial;
    firstAt.set(place, first);
    const text = `${first.file} and ${partial.file} were made from other frames: the series had another size or time of change. Make both from the same files.`;
    if (first.stamp !== partial.stamp) return [conflict('partials', text)];
  }
  return [];
}

export async function mergePartials(
  files: string[],
  context: Omit<Context, 'devices'>,
): Promise<Reduced & { gaps: FrameRange[] }> {
  const partials = files.map(describe).sort((a, b) => a.range.start - b.range.start);
  const [first, ...others] = partials;
  if (!first) throw new FiducialError('bad-option', 'No partials were given.');
  for (const other of others) requireAgreement(first, other);
  requireNoOverlap(partials);

  const asked = partials.map(({ range }) => range);
  const used = joinRanges(partials.flatMap((partial) => partial.used));
  const gaps = withoutRanges([{ start: 0, end: first.seriesFrames }], asked);
  const skipped = withoutRanges(asked, used);
  const moved = others.find(({ recipe }) => !isSame(recipe.series.files, first.recipe.series.files));
  const notices = [
    ...gaps.map((gap) => gapConflict(gap, 'partial')),
    ...rewrittenNotices(partials),
    ...(skipped.length > 0
      ? [warning('frames-missing', `The frames ${formatRanges(skipped)} had no data or were left out.`)]
      : []),
    ...(moved
      ? [
          warning(
            'partials',
            `${first.file} and ${moved.file} read the series at different paths; it is taken to be one.`,
          ),
        ]
      : []),
  ];
  context.notify?.(notices);

  const totals = await addUp(first, others, context);
  const { exposure, simulated, largestValid } = first;
  const record = recordOf(first, totals, framesIn(used));
  return {
    totals,
    recipe: recipeOf(first, used),
    used,
    gaps,
    exposure,
    simulated,
    files,
    notices,
    largestValid,
    record,
  };
}
