import { z } from 'zod';

export const index = z.int().nonnegative();
export const positive = z.number().positive();
/** A correction keeps its settings while it is switched off. */
export const enabled = z.boolean().default(false);

export const shapeSchema = z.tuple([z.int().positive(), z.int().positive()]);
/** Rows, columns. */
export type Shape = z.infer<typeof shapeSchema>;

/** Pixels from the outer corner of the first one, whose centre is at 0.5, 0.5. */
export const coordinate = z.number().min(-1e7).max(1e7);
export const pointSchema = z.strictObject({ row: coordinate, column: coordinate });
export type Point = z.infer<typeof pointSchema>;
