import { z } from 'zod';
import { dtypeSchema } from './dtype.ts';

export const components = ['red', 'green', 'blue', 'grey'] as const;
/** A component's values: as stored, less 128, or from -0.5 to 0.5. */
export const componentLevels = ['raw', 'shifted', 'centred'] as const;
export type ComponentLevels = (typeof componentLevels)[number];

export const mostPanelFiles = 256;

const count = z.coerce.number().int().nonnegative();

/** What a file cannot say about itself. An input carries them after its name, as in `dark.bin::shape=512x1024`. */
export const readOptionsSchema = z
  .strictObject({
    shape: z.string().regex(/^\d+x\d+$/, 'must be ROWSxCOLUMNS'),
    dtype: dtypeSchema,
    order: z.enum(['little', 'big']),
    /** Bytes before the first frame. */
    offset: count,
    /** Bytes before every frame. */
    skip: count,
    component: z.enum(components),
    levels: z.enum(componentLevels),
    /** Of a detector with several thresholds, counted from 0. `panels` takes that axis for the modules of one frame. */
    channel: z.union([z.literal(['all', 'panels']), count]),
    /** Frames that hold only an HDF5 dataset's fill value, where the others suggest that they were never written. */
    empty: z.enum(['missing', 'data']),
    /** How many files make up a frame, one for each panel. 1 takes even the modules of a Lambda for whole frames. */
    panels: count.min(1).max(mostPanelFiles),
  })
  .partial();
export type ReadOptions = z.infer<typeof readOptionsSchema>;

/** A file that is read whole, such as a spline. `mapInputs` finds a recipe's files by this very schema, and the next. */
export const pathSchema = z.string().min(1);

/** A file or folder of images, with the HDF5 dataset that is meant and the way to read it. */
export const inputSchema = z.strictObject({
  file: z.string().min(1),
  dataset: z.string().optional(),
  read: readOptionsSchema.optional(),
});
export type Input = z.infer<typeof inputSchema>;

/** What settles a file that can be read in several ways. */
export const inputChoiceSchema = inputSchema.omit({ file: true });
export type InputChoice = z.infer<typeof inputChoiceSchema>;

/** Maps that Fiducial made are named by a hash, which tells a user nothing. A run's copy of one keeps that name. */
export const isDerivedMap = (path: string): boolean =>
  /\/(maps|restored\/[0-9a-f]{64})\/[\w-]+-[0-9a-f]{12}\.h5(::|$)/.test(path);

export const wholeFile = (file: string): Input => ({ file });

/** The written form, as in `scan.h5::/entry/data::channel=1`. The core's `parseInput` reads it. */
export function formatInput({ file, dataset, read }: Input): string {
  const options =
    read &&
    Object.entries<unknown>(read)
      .filter(([, value]) => value !== undefined)
      .map((pair) => pair.join('='));
  return file + (dataset === undefined ? '' : `::${dataset}`) + (options?.length ? `::${options.join(',')}` : '');
}

/** The input with these options in place of any of the same names. One that is undefined is left as it was. */
export function withReadOptions(input: Input, options: ReadOptions = {}): Input {
  const given = Object.entries<unknown>(options).filter(([, value]) => value !== undefined);
  return given.length > 0 ? { ...input, read: { ...input.read, ...Object.fromEntries(given) } } : input;
}

export function withChoice(input: Input, { dataset, read }: InputChoice): Input {
  return withReadOptions(dataset === undefined ? input : { ...input, dataset }, read);
}
