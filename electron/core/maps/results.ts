import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Bins, Report } from '../../contract/map-results.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { Thresholds } from '../../contract/recipe/maps.ts';
import { withResult } from '../../contract/use-maps.ts';
import { fingerprint } from '../files/inputs.ts';
import { makeDirectory } from '../files/publish.ts';
import { fiducialHome } from '../runs/home.ts';
import { at, imageOf } from '../statistics/typical.ts';
import { appVersion } from '../version.ts';
import type { MapImage } from '../view/map-sources.ts';
import { evidenceDatasets, markDefects, readEvidence, type Evidence } from './defects.ts';
import { readReport, writeProduct, type Product } from './product.ts';
import { openDataset, readFloats, readStored } from './read-planes.ts';

const binCount = 80;

/** Named by what went into it, so that making the same maps again takes no more room. */
export async function keepProduct(made: Product): Promise<{ file: string; report: Report }> {
  const { kind } = made.report;
  const recipe = { ...made.recipe, ...withResult(made.recipe, kind, null) };
  const origin = JSON.stringify([appVersion, recipe, made.files.map(fingerprint)]);
  const folder = join(fiducialHome(), 'maps');
  await makeDirectory(folder);
  const file = join(folder, `${kind}-${createHash('sha256').update(origin).digest('hex').slice(0, 12)}.h5`);
  return { file, report: await writeProduct(file, { ...made, recipe }) };
}

export async function withNewThresholds(file: string, recipe: Recipe): Promise<Product> {
  const { maps, ...report } = readReport(file);
  const evidence = await readEvidence(file, report);
  const { mask, counts } = await markDefects(evidence, recipe.maps.thresholds);
  const planes: Product['planes'] = {};
  for (const [key, { unit }] of Object.entries(maps)) {
    const [name = key] = key.split('/');
    planes[name] ??= { values: (await readStored(openDataset(file, `/entry/data/${name}`))) as Float32Array, unit };
  }
  const { header, simulated } = openDataset(file, '/entry/data/pixel_mask');
  return {
    report: { ...report, defects: counts },
    planes: { ...planes, pixel_mask: { values: mask, unit: '' } },
    ...{ others: evidenceDatasets(evidence), exposure: header.exposure?.value, recipe, simulated, files: [file] },
  };
}

/** `key` is the name of a dataset, or `name/plane`. */
export async function readDerivedMap(file: string, key: string): Promise<MapImage> {
  const [name, plane = '0'] = key.split('/');
  const series = openDataset(file, `/entry/data/${name ?? key}`);
  const { rows, columns } = series;
  return { rows, columns, values: await readFloats(series, Number(plane), Number(plane) + 1) };
}

/** Bins that are equally wide in `place`, which `valueAt` undoes. */
function binsOf(values: Float32Array, [low, high]: [number, number], place = (x: number) => x, valueAt = place): Bins {
  const [from, width] = [place(low), (place(high) - place(low)) / binCount];
  const counts = new Uint32Array(binCount);
  for (const value of values) {
    const bin = Math.max(0, Math.min(binCount - 1, Math.floor((place(value) - from) / width)));
    if (!Number.isNaN(bin)) counts[bin] = at(counts, bin) + 1;
  }
  return {
    counts: [...counts],
    edges: Array.from({ length: binCount + 1 }, (_, edge) => valueAt(from + edge * width)),
  };
}

export async function binDerivedMap(file: string, key: string): Promise<Bins> {
  const { median, spread, min, max } = readReport(file).maps[key] ?? {};
  // Sparse counts have no robust spread, and then the whole range is shown.
  const reach = 6 * (spread || Infinity);
  const low = Math.max(min ?? 0, (median ?? 0) - reach);
  const high = Math.min(max ?? 1, (median ?? 0) + reach);
  return binsOf((await readDerivedMap(file, key)).values, high > low ? [low, high] : [low - 1, low + 1]);
}

/** Scores run to thousands of σ, so their axes are logarithmic beyond a few. */
export function binEvidence({ scores }: Evidence): Record<keyof Thresholds, Bins> {
  const inSigmas = (values: Float32Array): Bins =>
    binsOf(
      values,
      [0, 200],
      (x) => Math.asinh(x / 3),
      (x) => 3 * Math.sinh(x),
    );
  const [hot, weak, noisy] = [inSigmas(scores.hot), inSigmas(scores.weak), inSigmas(scores.noisy)];
  return { hot, weak, noisy, dead: binsOf(scores.response, [0, 1]) };
}

/** Each defect as the number of its first NXmx bit: 1 dead, 2 weak, 3 hot, 4 noisy. */
export async function defectPicture(evidence: Evidence, thresholds: Thresholds): Promise<MapImage> {
  const { mask } = await markDefects(evidence, thresholds);
  const values = imageOf(mask.length, (i) => {
    const bits = at(mask, i);
    const first = 31 - Math.clz32(bits & -bits);
    return bits === 0 ? 0 : first === 0 || first === 8 ? NaN : first > 4 ? 1 : first;
  });
  return { rows: evidence.rows, columns: evidence.columns, values };
}
