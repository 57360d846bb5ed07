import { z } from 'zod';
import { FiducialError } from '../../contract/errors.ts';
import { reportSchema, type MapFigures, type Report } from '../../contract/map-results.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { Dtype } from '../../contract/series.ts';
import { publish } from '../files/publish.ts';
import { withHdf5 } from '../formats/hdf5/access.ts';
import { nexusContents, provenance } from '../formats/hdf5/nexus-output.ts';
import type { Hdf5Dataset } from '../native/file-types.ts';
import { native } from '../native/module.ts';
import { runJob } from '../native/run-job.ts';
import { statisticsKernels } from '../native/statistics.ts';
import { isHdf5 } from './read-planes.ts';

export type Plane = Float32Array | Float64Array | Uint32Array;
export type Dataset = Hdf5Dataset & { units?: string };

/** What a job derives, before it is written. */
export interface Product {
  report: Omit<Report, 'maps'>;
  /** Images, or stacks of the JUNGFRAU stages, for /entry/data. The first is the file's signal. */
  planes: Record<string, { values: Plane; unit: string } | undefined>;
  others?: Dataset[];
  /** Seconds. It lets a later job warn of frames with another. */
  exposure?: number;
  recipe: Recipe;
  simulated: boolean;
  /** Every file that was read. */
  files: string[];
}

const reportPath = '/entry/process/report';

export const dtypeOf = (values: Plane): Dtype =>
  values instanceof Uint32Array ? 'uint32' : values instanceof Float32Array ? 'float32' : 'float64';

export const vector = (path: string, values: number[], units?: string): Dataset => ({
  ...{ path, dtype: 'float64', shape: [values.length], data: Float64Array.from(values) },
  units,
});

export async function figuresOf(values: Plane): Promise<MapFigures> {
  const floats = values instanceof Uint32Array ? new Float32Array(values) : values;
  const { pixels, median, spread, mean, min, max } = await runJob(statisticsKernels.describeMap, { values: floats });
  const known = (value: number): number | null => (Number.isFinite(value) ? value : null);
  return { pixels, median: known(median), spread: known(spread), mean: known(mean), min: known(min), max: known(max) };
}

async function reportOf({ report, planes }: Product): Promise<Report> {
  const pixels = report.rows * report.columns;
  const images = Object.entries(planes).flatMap(([name, plane]) => {
    if (!plane || name === 'pixel_mask') return [];
    const stages = plane.values.length / pixels;
    return Array.from({ length: stages }, async (_, stage) => {
      const figures = await figuresOf(plane.values.subarray(stage * pixels, (stage + 1) * pixels));
      return [stages > 1 ? `${name}/${stage}` : name, { ...figures, unit: plane.unit }] as const;
    });
  });
  return { ...report, warnings: [...new Set(report.warnings)], maps: Object.fromEntries(await Promise.all(images)) };
}

export async function writeProduct(file: string, product: Product): Promise<Report> {
  const report = await reportOf(product);
  const { rows, columns } = report;
  const datasets = Object.entries(product.planes).flatMap(([name, plane]): Dataset[] => {
    if (!plane) return [];
    const stages = plane.values.length / (rows * columns);
    const shape = [...(stages > 1 ? [stages] : []), rows, columns];
    return [
      { path: `/entry/data/${name}`, dtype: dtypeOf(plane.values), shape, data: plane.values, units: plane.unit },
    ];
  });
  datasets.push(...(product.others ?? []), ...provenance(product.recipe));
  datasets.push({ path: reportPath, text: JSON.stringify(report) });
  if (product.exposure !== undefined) {
    datasets.push({ ...vector('/entry/instrument/detector/count_time', [product.exposure], 's'), shape: [] });
  }
  const contents = { datasets, signal: Object.keys(product.planes)[0], simulated: product.simulated };
  const write = (temporary: string): void => {
    native.writeHdf5(nexusContents({ file: temporary, ...contents }));
  };
  await publish([{ path: file, write }], { overwrite: true, inputs: product.files });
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

export function readReport(file: string): Report {
  const report = readJsonDataset(file, reportPath, reportSchema);
  if (!report) throw new FiducialError('unsupported-file', `${file}: is not a file of maps that Fiducial made.`);
  return report;
}
