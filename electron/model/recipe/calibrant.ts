import { z } from 'zod';
import { positive } from './basics.ts';

export const knownCalibrants = {
  CeO2: 'CeO2',
  LaB6: 'LaB6',
  Si: 'Si',
  Al2O3: 'Corundum (Al2O3)',
  Cr2O3: 'Cr2O3',
  Ni: 'Ni',
  Au: 'Au',
  NaCl: 'NaCl',
  AgBh: 'Silver behenate',
} as const;
export type KnownCalibrant = keyof typeof knownCalibrants;

/** A lattice's centring (R on hexagonal axes, obverse), or a space group with further absences. */
export const symmetries = ['P', 'I', 'F', 'A', 'B', 'C', 'R', 'Fd-3m', 'R-3c', 'P63/mmc'] as const;
export type Symmetry = (typeof symmetries)[number];

const edge = z.number().min(1).max(1000);
const angle = z.number().gt(0).lt(180);
/** In Å and degrees. */
export const cellSchema = z.strictObject({
  edges: z.tuple([edge, edge, edge]),
  angles: z.tuple([angle, angle, angle]),
  symmetry: z.enum(symmetries),
});
export type Cell = z.infer<typeof cellSchema>;

/** `spacing` is in Å. */
export const lineSchema = z.strictObject({ spacing: positive, label: z.string() });
export type Line = z.infer<typeof lineSchema>;

export const calibrantSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('known'), name: z.enum(Object.keys(knownCalibrants) as KnownCalibrant[]) }),
  z.strictObject({ kind: z.literal('cell'), name: z.string(), cell: cellSchema }),
  z.strictObject({ kind: z.literal('list'), name: z.string(), lines: z.array(lineSchema).min(1) }),
]);
export type Calibrant = z.infer<typeof calibrantSchema>;
