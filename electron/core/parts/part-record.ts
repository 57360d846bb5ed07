// What an output of some of a series' frames says of itself, so that a merge needs none of its inputs.
import { basename } from 'node:path';
import { z } from 'zod';
import type { JobName } from '../../model/jobs.ts';
import { inputGroups, mapInputs } from '../../model/map-inputs.ts';
import type { Recipe } from '../../model/recipe.ts';
import { frameRangeSchema } from '../../model/recipe/maps.ts';
import { basisOf, recipeParts } from '../../model/results/basis.ts';
import { nameOfInputs } from '../../model/results/standing.ts';
import type { Work } from '../../model/results/work.ts';
import { dtypeSchema } from '../../model/series.ts';
import type { Hdf5Contents, Hdf5Dataset } from '../base/native/file-types.ts';
import { appVersion } from '../base/version.ts';
import type { Prepared } from '../correct/prepared.ts';
import { readJsonDataset } from '../frames/maps-file.ts';
import { extremesOf, setupQuantityNames } from '../frames/series/file-facts.ts';
import { knownFrames } from '../frames/series/series.ts';
import { filesAt } from '../frames/stamps.ts';
import { digestOfSettings, stampOfFiles } from './identity.ts';

const recordPath = '/entry/process/part';

const place = { path: z.string() };
const named = { ...place, name: z.string() };
const factsSchema = z.record(z.string(), z.union([z.number(), z.string()]));

const partRecordSchema = z.object({
  job: z.enum(['integrate', 'correct', 'warp']),
  range: frameRangeSchema,
  seriesFrames: z.int(),
  /** Digests by the names of what must be the same in all parts. */
  settings: z.record(z.string(), z.string()),
  /** The same for the sizes and times of the inputs, which do not change with where a node mounts them. */
  inputs: z.record(z.string(), z.object({ name: z.string(), stamp: z.string() })),
  /** Of the geometry's motions, as the recipe gave them. */
  positions: z.array(z.number().nullable()),
  /** The frames' positions differed too little to be told apart, so that the first stood for all. */
  isPositionRounded: z.boolean(),
  /** The files whose headers differ most. */
  extremes: z.array(z.object({ file: z.string(), facts: factsSchema.optional() })),
  /** The file's structure. A `plane` or a `column` has a row for each frame or pattern. */
  datasets: z.array(
    z.discriminatedUnion('kind', [
      z.object({ ...place, kind: z.literal('text') }),
      z.object({
        ...{ ...place, kind: z.enum(['plane', 'column', 'constant']) },
        ...{ dtype: dtypeSchema, shape: z.array(z.int().nonnegative()), compress: z.boolean().optional() },
      }),
    ]),
  ),
  attributes: z.array(
    z.union([
      z.object({ ...named, text: z.union([z.string(), z.array(z.string())]) }),
      z.object({ ...named, value: z.union([z.number(), z.array(z.number())]), dtype: dtypeSchema.optional() }),
    ]),
  ),
  links: z.array(z.object({ ...place, target: z.string() })).optional(),
  /**
   * A group with a link to each plane, named by a digest of the rest. A virtual merge goes through it, and so finds
   * nothing in a part that has been made again otherwise.
   */
  planes: z.string().optional(),
});
export type PartRecord = z.infer<typeof partRecordSchema>;
export type DescribedDataset = PartRecord['datasets'][number];

export const readPartRecord = (file: string): PartRecord | undefined =>
  readJsonDataset(file, recordPath, partRecordSchema);

const isColumn = (path: string): boolean => /^\/entry\/(values\/|data\/(frame_index|frame_count|exposure)$)/.test(path);

function described(dataset: Hdf5Dataset): DescribedDataset {
  if ('text' in dataset) return { path: dataset.path, kind: 'text' };
  const { path, dtype, shape, compress, data } = dataset;
  return { path, dtype, shape, compress, kind: isColumn(path) ? 'column' : data ? 'constant' : 'plane' };
}

const inWords = (part: string): string => `the ${part.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)}`;

function settingsOf(job: JobName, params: object, basis: Recipe, { series }: Prepared): PartRecord['settings'] {
  const bare = mapInputs({ ...basis, series: { ...basis.series, files: [series.input] } }, (input) => ({
    ...input,
    file: basename(input.file),
  }));
  const own = {
    ...bare,
    series: [bare.series.files, bare.series.detector, series.listedFiles.map((file) => basename(file)).join('/')],
    geometry: bare.geometry && { ...bare.geometry, source: undefined },
  };
  return {
    'the version of Fiducial': appVersion,
    'the job': job,
    'the datasets that were asked for': digestOfSettings({ ...params, compress: undefined }),
    ...Object.fromEntries(recipeParts.map((part) => [inWords(part), digestOfSettings(own[part]).slice(0, 24)])),
  };
}

function extremesIn({ series, recipe }: Prepared): PartRecord['extremes'] {
  const { stretches } = knownFrames(series, recipe.series.frames);
  const quantities = [...setupQuantityNames, 'exposure'] as const;
  const files = new Set(quantities.flatMap((name) => extremesOf(stretches, name) ?? []).map(({ file }) => file));
  const [first] = stretches;
  const unlike = stretches.find(({ facts }) => facts?.applied !== first?.facts?.applied);
  const telling = stretches.filter((each) => each === first || each === unlike || files.delete(each.file));
  return telling.map(({ file, facts }) => ({ file, facts: facts as z.infer<typeof factsSchema> | undefined }));
}

/** An output of the whole series stays as it is. */
export function withPartRecord(
  { job, params, work }: { job: JobName; params: object; work: Work },
  prepared: Prepared,
  contents: Hdf5Contents,
): Hdf5Contents {
  const { series, recipe, positionValues, travel } = prepared;
  const { frames } = recipe.series;
  if (!frames || (job !== 'integrate' && job !== 'correct' && job !== 'warp')) return contents;
  const range = { start: frames.start, end: frames.end ?? series.frames };
  const basis = basisOf(job, work.recipe);
  const inputs = [...inputGroups(basis)].map(([key, group]) => {
    const files = key === 'series.files' ? series.listedFiles : filesAt(key, group);
    return [key, { name: nameOfInputs(group), stamp: stampOfFiles(files) }] as const;
  });
  const wanders = positionValues.some(({ values }) =>
    values.subarray(range.start, range.end).some((position) => position !== values[range.start]),
  );
  const record: PartRecord = {
    ...{ job, range, seriesFrames: series.frames },
    settings: settingsOf(job, params, basis, prepared),
    inputs: Object.fromEntries(inputs),
    positions: work.recipe.geometry?.pose.motions.map(({ position }) => position) ?? [],
    isPositionRounded: wanders && !travel,
    extremes: extremesIn(prepared),
    ...{ datasets: contents.datasets.map(described), attributes: contents.attributes, links: contents.links },
  };
  const planes = `${recordPath}-${digestOfSettings(record).slice(0, 16)}`;
  const links = record.datasets.flatMap(({ kind, path }) =>
    kind === 'plane' ? { path: `${planes}/${basename(path)}`, target: path } : [],
  );
  return {
    ...contents,
    datasets: [...contents.datasets, { path: recordPath, text: JSON.stringify({ ...record, planes }) }],
    links: [...(contents.links ?? []), ...links],
  };
}
