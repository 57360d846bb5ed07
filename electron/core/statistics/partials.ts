import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { z } from 'zod';
import { FiducialError } from '../../contract/errors.ts';
import { formatRanges, joinRanges, withoutRanges } from '../../contract/frame-ranges.ts';
import { recipeSchema, type Recipe } from '../../contract/recipe.ts';
import { frameRangeSchema, type FrameRange } from '../../contract/recipe/maps.ts';
import { dtypeSchema } from '../../contract/series.ts';
import { publish } from '../files/publish.ts';
import { nexusContents, provenance } from '../formats/hdf5/nexus-output.ts';
import { readJsonDataset, type Dataset } from '../maps/product.ts';
import { readOwn, readStored } from '../maps/read-planes.ts';
import { native } from '../native/module.ts';
import { runJob, type JobOptions } from '../native/run-job.ts';
import { statisticsKernels } from '../native/statistics.ts';
import type { Prepared } from '../recipe/preparer.ts';
import { selectFrames } from '../series/series.ts';
import type { Reduced } from './reduce.ts';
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
  lineParts: z.array(z.enum(['offset', 'scale'])),
  checksum: z.string(),
  exposure: z.number().optional(),
  simulated: z.boolean(),
  recipe: recipeSchema,
});
type Description = z.infer<typeof descriptionSchema> & { file: string };

function digest(...parts: unknown[]): string {
  const hash = createHash('sha256');
  for (const part of parts) {
    if (!ArrayBuffer.isView(part)) hash.update(JSON.stringify(part ?? null));
    else hash.update(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  }
  return hash.digest('hex');
}

const checksumOf = ({ moments, line }: Totals): string => digest(moments, line.offset, line.scale);

async function agreementOf({ series, validity, maps, recipe }: Prepared): Promise<Record<string, string>> {
  const first = selectFrames(series, null).indices[0] ?? 0;
  const names = recipe.series.files.map((file) => basename(file)).sort();
  const { doublePixels, assembly } = recipe.jungfrau;
  return {
    'the series': digest(names, series.frames, series.dtype, await readStored(series, first, first + 1)),
    'the rules for invalid values (dummy, saturation, markers)': digest(validity),
    'the mask': digest(maps.mask.map((layers) => Math.min(layers, 1))),
    'the dark': digest(maps.dark),
    'the flat': digest(maps.flat),
    'the solid angle': digest(maps.solidAngle),
    'the polarization': digest(maps.polarization),
    'the beam path': digest(maps.transmission),
    'the linearity': digest(maps.linearity),
    'the JUNGFRAU conversion': digest(maps.jungfrau?.pedestals, maps.jungfrau?.gains, doublePixels, assembly),
  };
}

export async function writePartial(file: string, prepared: Prepared, reduced: Reduced): Promise<void> {
  const { series, recipe } = prepared;
  const { totals, used, exposure, simulated } = reduced;
  const { rows, columns, dtype, moments, line } = totals;
  const agreement = await agreementOf(prepared);
  const lineParts = (['offset', 'scale'] as const).filter((part) => line[part]);
  const description: z.infer<typeof descriptionSchema> = {
    ...{ layout: layoutVersion, rows, columns, dtype, seriesFrames: series.frames, used, lineParts },
    range: { start: recipe.series.frames?.start ?? 0, end: recipe.series.frames?.end ?? series.frames },
    agreement,
    ...{ checksum: checksumOf(totals), exposure, simulated, recipe },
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
    ...provenance(recipe),
  ];
  const write = (temporary: string): void => {
    native.writeHdf5(nexusContents({ file: temporary, datasets, simulated }));
  };
  await publish([{ path: file, write }], { overwrite: true, inputs: prepared.files });
}

function describe(file: string): Description {
  const description = readJsonDataset(file, `${group}/description`, descriptionSchema);
  if (description && description.layout === layoutVersion) return { ...description, file };
  const cause = description ? 'is a partial of another version of Fiducial' : 'is not a partial';
  throw new FiducialError('unsupported-file', `${file}: ${cause}. Write partials with reduce --partial.`);
}

async function readTotals({ file, rows, columns, dtype, lineParts, checksum }: Description): Promise<Totals> {
  const pixels = rows * columns;
  const moments = await readOwn(file, `${group}/moments`, BigUint64Array, pixels * wordsPerPixel(dtype));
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
  const differing = Object.keys(first.agreement).filter((what) => first.agreement[what] !== other.agreement[what]);
  if (differing.length === 0) return;
  const cause = `their recipes do not match. They differ in ${differing.join(' and ')}`;
  throw new FiducialError('bad-recipe', `${first.file} and ${other.file} cannot be merged: ${cause}.`);
}

const inWords = ({ start, end }: FrameRange): string =>
  `${end - start === 1 ? `frame ${start}` : `frames ${start} to ${end - 1}`} (--frames ${start}:${end})`;

/** The partials must be in the order of their frames. */
function requireNoOverlap(partials: Description[]): void {
  partials.forEach(({ file, range }, i) => {
    const before = partials[i - 1];
    if (!before || range.start >= before.range.end) return;
    const shared = inWords({ start: range.start, end: Math.min(range.end, before.range.end) });
    throw new FiducialError('bad-option', `${before.file} and ${file} overlap: both hold ${shared}.`);
  });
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

/** Holds two partials in memory, however many there are. */
export async function mergePartials(files: string[], job: JobOptions): Promise<Reduced & { gaps: FrameRange[] }> {
  const partials = files.map(describe).sort((a, b) => a.range.start - b.range.start);
  const [first, ...others] = partials;
  if (!first) throw new FiducialError('bad-option', 'No partials were given.');
  for (const other of others) requireAgreement(first, other);
  requireNoOverlap(partials);

  const totals = await readTotals(first);
  for (const other of others) {
    const { dtype, moments } = await readTotals(other);
    await runJob(statisticsKernels.mergeMoments, { dtype, total: totals.moments, part: moments }, job);
  }
  const asked = partials.map(({ range }) => range);
  const used = joinRanges(partials.flatMap((partial) => partial.used));
  const gaps = withoutRanges([{ start: 0, end: first.seriesFrames }], asked);
  const skipped = withoutRanges(asked, used);
  const moved = others.find(({ recipe }) => String(recipe.series.files) !== String(first.recipe.series.files));
  const warnings = [
    ...gaps.map((gap) => `There is a gap: no partial holds ${inWords(gap)}.`),
    ...(skipped.length > 0 ? [`The frames ${formatRanges(skipped)} had no data or were left out.`] : []),
    ...(moved ? [`${first.file} and ${moved.file} read the series at different paths; it is taken to be one.`] : []),
  ];
  const { exposure, simulated } = first;
  return { totals, recipe: recipeOf(first, used), used, gaps, exposure, simulated, files, warnings };
}
