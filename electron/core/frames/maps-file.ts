import { z } from 'zod';
import { FiducialError } from '../../model/errors.ts';
import { noticesOf, sentenceOf, storedWarning } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { Result } from '../../model/results/result.ts';
import { madeMapsOf } from '../../model/results/use-maps.ts';
import type { Dtype } from '../../model/series.ts';
import { mapsReportSchema, type MapFigures, type MapsReport } from '../../model/summaries/maps.ts';
import { existsSync } from '../base/files/on-disk.ts';
import type { Publish } from '../base/files/publish.ts';
import { native } from '../base/native/addon.ts';
import type { Hdf5Dataset } from '../base/native/file-types.ts';
import { runNative } from '../base/native/run-native.ts';
import { withHdf5 } from './formats/hdf5/access.ts';
import { nexusContents, provenance } from './nexus-output.ts';
import { isHdf5 } from './read-planes.ts';

export type MapValues = Float32Array | Float64Array | Uint32Array;
export type Dataset = Hdf5Dataset & { units?: string };

/** What a job derives, before it is written. */
export interface DerivedMaps {
  report: Omit<MapsReport, 'maps'>;
  /** Images, or stacks of the JUNGFRAU stages, for /entry/data. The first is the file's signal. */
  planes: Record<string, { values: MapValues; unit: string } | undefined>;
  others?: Dataset[];
  /** Seconds. It lets a later job warn of frames with another. */
  exposure?: number;
  recipe: Recipe;
  simulated: boolean;
  /** Every file that was read. */
  files: string[];
}

const reportPath = '/entry/process/report';

export const dtypeOf = (values: MapValues): Dtype =>
  values instanceof Uint32Array ? 'uint32' : values instanceof Float32Array ? 'float32' : 'float64';

export const vector = (path: string, values: number[], units?: string): Dataset => ({
  ...{ path, dtype: 'float64', shape: [values.length], data: Float64Array.from(values) },
  units,
});

export async function figuresOf(values: MapValues): Promise<MapFigures> {
  const floats = values instanceof Uint32Array ? new Float32Array(values) : values;
  const { pixels, median, spread, mean, min, max } = await runNative(native.describeMap, { values: floats });
  const known = (value: number): number | null => (Number.isFinite(value) ? value : null);
  return { pixels, median: known(median), spread: known(spread), mean: known(mean), min: known(min), max: known(max) };
}

export async function reportOf({ report, planes }: DerivedMaps): Promise<MapsReport> {
  const pixels = report.rows * report.columns;
  const images = Object.entries(planes).flatMap(([name, plane]) => {
    if (!plane || name === 'pixel_mask') return [];
    const stages = plane.values.length / pixels;
    return Array.from({ length: stages }, async (_, stage) => {
      const figures = await figuresOf(plane.values.subarray(stage * pixels, (stage + 1) * pixels));
      return [stages > 1 ? `${name}/${stage}` : name, { ...figures, unit: plane.unit }] as const;
    });
  });
  return { ...report, notices: noticesOf(report.notices), maps: Object.fromEntries(await Promise.all(images)) };
}

export async function writeMapsFile(file: string, derived: DerivedMaps, publish: Publish): Promise<MapsReport> {
  const report = await reportOf(derived);
  const { rows, columns } = report;
  const datasets = Object.entries(derived.planes).flatMap(([name, plane]): Dataset[] => {
    if (!plane) return [];
    const stages = plane.values.length / (rows * columns);
    const shape = [...(stages > 1 ? [stages] : []), rows, columns];
    return [
      { path: `/entry/data/${name}`, dtype: dtypeOf(plane.values), shape, data: plane.values, units: plane.unit },
    ];
  });
  datasets.push(...(derived.others ?? []), ...provenance(derived.recipe));
  datasets.push({ path: reportPath, text: JSON.stringify({ ...report, warnings: report.notices.map(sentenceOf) }) });
  if (derived.exposure !== undefined) {
    datasets.push({ ...vector('/entry/instrument/detector/count_time', [derived.exposure], 's'), shape: [] });
  }
  const contents = { datasets, signal: Object.keys(derived.planes)[0], simulated: derived.simulated };
  const write = (temporary: string): void => {
    native.writeHdf5(nexusContents({ file: temporary, ...contents }));
  };
  await publish([{ path: file, write }], derived.files);
  return report;
}

/** Undefined unless the file holds that dataset, with JSON that fits the schema. */
export function readJsonDataset<T>(file: string, path: string, schema: z.ZodType<T>): T | undefined {
  if (!isHdf5(file)) return undefined;
  const text = withHdf5(file, (opened) => opened.node(path)?.values[0]);
  try {
    return schema.parse(JSON.parse(String(text)));
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof z.ZodError) return undefined;
    throw error;
  }
}

/** A file of release 0.1 has only the texts of its warnings. */
const storedReportSchema = z.union([
  mapsReportSchema,
  mapsReportSchema
    .omit({ notices: true })
    .extend({ warnings: z.array(z.string()) })
    .transform(({ warnings, ...report }) => ({ ...report, notices: warnings.map(storedWarning) })),
]);

export function readMapsReport(file: string): MapsReport {
  const report = readJsonDataset(file, reportPath, storedReportSchema);
  if (!report) throw new FiducialError('unsupported-file', `${file}: is not a file of maps that Fiducial made.`);
  return report;
}

export const isMapsFile = (file: string): boolean =>
  existsSync(file) && readJsonDataset(file, reportPath, storedReportSchema) !== undefined;

/** Release 0.1 kept a measured gain only in the file of its maps. */
export function withResponse(result: Result): Result {
  const { job, maps } = result;
  if (job !== 'transfer' || !maps || maps.response || !isMapsFile(maps.file)) return result;
  return { ...result, maps: madeMapsOf(maps.file, readMapsReport(maps.file)) };
}
