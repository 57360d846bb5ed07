import { z } from 'zod';
import { coordinate, inputSchema, pointSchema } from './basics.ts';

const box = { top: coordinate, left: coordinate, height: coordinate.positive(), width: coordinate.positive() };

/** A shape masks the pixels whose centres it holds. */
export const maskShapeSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('rectangle'), ...box }),
  z.strictObject({ kind: z.literal('ellipse'), ...box }),
  z.strictObject({ kind: z.literal('polygon'), points: z.array(pointSchema).min(3) }),
]);
export type MaskShape = z.infer<typeof maskShapeSchema>;

export const maskFields = {
  mask: z
    .strictObject({
      file: inputSchema.nullable().default(null),
      shapes: z.array(maskShapeSchema).default([]),
      /** Makes the first frame's error pixels part of the mask, for programs that know no marker values. */
      firstFrameErrors: z.boolean().default(false),
    })
    .prefault({}),
};
