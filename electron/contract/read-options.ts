import { z } from 'zod';
import { dtypeSchema } from './series.ts';

export const components = ['red', 'green', 'blue', 'grey'] as const;
/** A component's values: as stored, less 128, or from -0.5 to 0.5. */
export const componentLevels = ['raw', 'shifted', 'centred'] as const;
export type Levels = (typeof componentLevels)[number];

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
    /** Of a detector with several thresholds, counted from 0. */
    channel: z.union([z.literal('all'), count]),
  })
  .partial();
export type ReadOptions = z.infer<typeof readOptionsSchema>;

const optionsPart = /::[a-z]+=[\w ]*(?:,\s*[a-z]+=[\w ]*)*(?=::|$)/gi;

/** The input less its options, and those as written. Of two with one name, the later wins. */
export function writtenOptions(input: string): { bare: string; written: Record<string, string> } {
  const pairs = (input.match(optionsPart) ?? []).flatMap((part) => part.slice(2).toLowerCase().split(','));
  return {
    bare: input.replace(optionsPart, ''),
    written: Object.fromEntries(pairs.map((pair) => pair.split('=').map((word) => word.trim()) as [string, string])),
  };
}

/** The input with these options in place of any of the same names. One that is undefined is left as it was. */
export function withReadOptions(input: string, options: ReadOptions): string {
  const { bare, written } = writtenOptions(input);
  for (const [name, value] of Object.entries<string | number | undefined>(options)) {
    if (value !== undefined) written[name] = String(value);
  }
  const text = Object.entries(written).map((pair) => pair.join('='));
  return text.length > 0 ? `${bare}::${text.join(',')}` : bare;
}
