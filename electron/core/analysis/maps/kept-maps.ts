import { existsSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DefectCounts } from '../../../model/mask/defects.ts';
import type { Recipe } from '../../../model/recipe.ts';
import type { Thresholds } from '../../../model/recipe/maps.ts';
import type { MapsResult } from '../../../model/results/result.ts';
import { isSame } from '../../../model/same.ts';
import type { Bins } from '../../../model/summaries/maps.ts';
import { hashArray, hashBytes } from '../../base/files/hashing.ts';
import { publishInHome, type Publish } from '../../base/files/publish.ts';
import { native } from '../../base/native/addon.ts';
import { at, imageOf } from '../../base/typical.ts';
import { appVersion } from '../../base/version.ts';
import { readMapsReport, writeMapsFile, type DerivedMaps } from '../../frames/maps-file.ts';
import { nexusContents } from '../../frames/nexus-output.ts';
import type { MapImage } from '../../frames/read-frame.ts';
import { openDataset, readFloats, readStored } from '../../frames/read-planes.ts';
import { intoStore, mapsFolder, storeFolder } from '../../site/store-place.ts';
import { evidenceDatasets, markDefects, readEvidence, type Evidence } from './defects.ts';

const binCount = 80;

function inStore(kind: string, origin: unknown): string {
  return join(mapsFolder(), `${kind}-${hashBytes(JSON.stringify([appVersion, origin])).slice(0, 12)}.h5`);
}

/** Named by their numbers, so that making the same maps again takes no more room and other maps never replace them. */
export function placeInStore({ report, planes }: DerivedMaps): string {
  const contents = Object.entries(planes).map(([name, plane]) => [name, plane && hashArray(plane.values)]);
  return inStore(report.kind, [report.defects?.thresholds, contents]);
}

/** Other limits give a small file of their own, unless they are those of the maps. */
export async function keepDefects(
  file: string,
  thresholds: Thresholds,
): Promise<{ mask: Uint32Array; counts: DefectCounts; defects?: string }> {
  const report = readMapsReport(file);
  const marked = await markDefects(await readEvidence(file, report), thresholds);
  if (isSame(report.defects?.thresholds, thresholds)) return marked;
  const defects = inStore('defects', hashArray(marked.mask));
  const shape = [report.rows, report.columns];
  const datasets = [
    { path: '/entry/data/pixel_mask', dtype: 'uint32', shape, data: marked.mask, compress: true } as const,
  ];
  const write = (temporary: string): void =>
    native.writeHdf5(nexusContents({ file: temporary, datasets, simulated: false }));
  if (!existsSync(defects)) await intoStore(storeFolder(), publishInHome)([{ path: defects, write }]);
  return { ...marked, defects };
}

async function withNewThresholds(file: string, recipe: Recipe): Promise<DerivedMaps> {
  const { maps, ...report } = readMapsReport(file);
  const evidence = await readEvidence(file, report);
  const { mask, counts } = await markDefects(evidence, recipe.maps.thresholds);
  const planes: DerivedMaps['planes'] = {};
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

/** With other defect limits than the file's own, the copy has the mask that goes with them. */
export async function copyMaps(
  { maps: { file, defects }, basis }: MapsResult,
  path: string,
  publish: Publish,
): Promise<void> {
  if (defects !== undefined) await writeMapsFile(path, await withNewThresholds(file, basis), publish);
  else await publish([{ path, write: (temporary) => copyFile(file, temporary) }], [file]);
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
  const { median, spread, min, max } = readMapsReport(file).maps[key] ?? {};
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
