// The keys of the site file. Each message goes on from its key's name.
import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { knownCalibrantNamed } from '../../model/calibrants/calibrants.ts';
import { exportFormats, formatsWith, imageFormats, panelChoices, type ExportOption } from '../../model/exports.ts';
import { mostLines, symmetries } from '../../model/recipe/calibrant.ts';
import { parseDecimal } from '../../model/text/decimal.ts';
import { modelsNamed } from '../instrument/catalogue/catalogue.ts';
import { layoutFault } from '../instrument/catalogue/choose-model.ts';

const must = (what: string): { error: (issue: { input?: unknown }) => string } => ({
  error: ({ input }) => (input === undefined ? `is missing. It must be ${what}` : `must be ${what}`),
});
export const isSameName = (a: string, b: string): boolean => a.trim().toLowerCase() === b.trim().toLowerCase();
/** So `pixel_size` and `Pixel size` are `pixelSize`. */
export const isSameKey = (a: string, b: string): boolean =>
  isSameName(a.replace(/[ _-]/g, ''), b.replace(/[ _-]/g, ''));

const oneOf = <Name extends string>(names: readonly Name[]): z.ZodType<Name> =>
  z.preprocess(
    (given) => names.find((name) => typeof given === 'string' && isSameName(name, given)) ?? given,
    z.enum(names, must(`one of ${names.join(', ')}`)),
  );
/** A number may stand in quotes. */
const within = (least: number, most: number, what: string): z.ZodType<number> =>
  z.preprocess(
    (given) => (typeof given === 'string' ? parseDecimal(given) : given) ?? given,
    z.number(must(what)).min(least, must(what)).max(most, must(what)),
  );

/** A key that is there in two spellings keeps the second, and is refused for that. */
function respelt(given: unknown, keys: string[]): unknown {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return given;
  const found = new Map<string, unknown>();
  for (const [written, value] of Object.entries(given)) {
    const key = keys.find((each) => isSameKey(each, written)) ?? written;
    found.set(key in given || found.has(key) ? written : key, value);
  }
  return Object.fromEntries(found);
}

function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.infer<z.ZodObject<Shape>>> {
  const keys = Object.keys(shape);
  const error = ({ code }: { code?: string }): string =>
    code === 'unrecognized_keys'
      ? `is not known, or is there twice. The keys here are ${keys.join(', ')}`
      : `must have keys from among ${keys.join(', ')}`;
  return z.preprocess((given) => respelt(given, keys), z.strictObject(shape, { error }));
}

function pixels(least: number): z.ZodType<[number, number]> {
  const what = `[rows, columns], in whole pixels from ${least} on`;
  const length = within(least, 1e6, what).refine(Number.isInteger, must(what));
  return z.tuple([length, length], must(what));
}

const faultAt = (context: z.RefinementCtx, path: PropertyKey[], message: string): void =>
  context.addIssue({ code: 'custom', path, message });

// Older YAML, which many people know, also has yes, no, on and off.
const flag = z.union([z.boolean(), z.stringbool()], must('true or false')).optional();
const exportSchema = section({
  format: oneOf(exportFormats),
  imageFormat: oneOf(imageFormats).optional(),
  panels: oneOf(panelChoices).optional(),
  ...{ anyPyfai: flag, mirror: flag, flipRows: flag },
}).superRefine((settings, context) => {
  for (const [option, formats] of Object.entries(formatsWith))
    if (settings[option as ExportOption] !== undefined && !formats.includes(settings.format))
      faultAt(context, [option], `is only for ${formats.join(', ')}`);
});

const exportsSchema = z
  .array(exportSchema, must('a list, in which each entry starts with "- format:"'))
  .superRefine((all, context) => {
    for (const [index, { format }] of all.entries())
      if (all.findIndex((each) => each.format === format) < index)
        faultAt(context, [index, 'format'], `names ${format} a second time`);
  });

const detectorSchema = section({
  shape: pixels(1),
  pixelSize: within(1, 10_000, 'a number of micrometres, from 1 to 10000'),
  module: pixels(1).optional(),
  gap: pixels(0).optional(),
}).superRefine(({ shape, module, gap }, context) => {
  if (gap && !module) faultAt(context, ['gap'], 'needs a module beside it');
  const fault = module && layoutFault({ module, gap: gap ?? [0, 0] }, shape);
  if (fault) faultAt(context, ['module'], fault.text);
});

const cellForm = '[a, b, c, α, β, γ], with edges from 1 to 1000 Å and angles in degrees';
const [edge, angle] = [within(1, 1000, cellForm), within(1, 179, cellForm)];
const spacingsForm = `a list of 1 to ${mostLines} spacings in Å`;
const calibrantSchema = section({
  file: z.string(must("a file's path")).min(1, must("a file's path")).optional(),
  cell: z.tuple([edge, edge, edge, angle, angle, angle], must(cellForm)).optional(),
  symmetry: oneOf(symmetries).optional(),
  spacings: z
    .array(within(0.1, 10_000, spacingsForm), must(spacingsForm))
    .min(1, must(spacingsForm))
    .max(mostLines, must(spacingsForm))
    .optional(),
}).superRefine(({ file, cell, symmetry, spacings }, context) => {
  if ([file, cell, spacings].filter(Boolean).length !== 1)
    faultAt(context, [], 'must have exactly one of file, cell and spacings');
  else if (cell && !symmetry) faultAt(context, ['symmetry'], `is missing. It must be one of ${symmetries.join(', ')}`);
  else if (symmetry && !cell) faultAt(context, ['symmetry'], 'needs a cell beside it');
});

/** A name that Fiducial knows by itself must mean the same at every site. */
function named<Entry extends z.ZodType>(
  entry: Entry,
  isTaken: (name: string) => boolean,
): z.ZodRecord<z.ZodString, Entry> {
  return z.record(z.string(), entry, must('names, each with its keys below it')).superRefine((all, context) => {
    const names = Object.keys(all);
    for (const name of names) {
      if (!/^[^+\p{Cc}]{1,80}$/u.test(name.trim()))
        faultAt(context, [name], 'must be a name of 1 to 80 characters, without a plus sign');
      else if (isTaken(name.trim().toLowerCase()))
        faultAt(context, [name], 'is a name that Fiducial already uses. Choose another');
      else if (names.find((other) => isSameName(other, name)) !== name)
        faultAt(context, [name], 'differs from an earlier name only in its case');
    }
  });
}

const folder = must("a folder's whole path, starting with /");

/** A section may be left with nothing below it. */
export const siteSchema = section({
  store: z.string(folder).refine(isAbsolute, folder).optional(),
  exports: exportsSchema.nullish(),
  detectors: named(detectorSchema, (name) => /^(none|custom)$/.test(name) || modelsNamed(name).length > 0).nullish(),
  calibrants: named(calibrantSchema, (name) => name === 'auto' || knownCalibrantNamed(name) !== undefined).nullish(),
});
export type SiteSettings = z.infer<typeof siteSchema>;
