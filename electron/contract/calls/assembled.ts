import { z } from 'zod';
import { pointSchema } from '../../model/recipe.ts';
import { boxesSchema, maskShapeSchema } from '../../model/recipe/mask.ts';
import { frameRequestSchema } from '../view.ts';
import { call, type CallGroup } from './call.ts';

const pathsSchema = z.array(z.array(pointSchema));

/** In the cells of the assembled view. */
const outlinesSchema = z.object({
  projection: z.enum(['plane', 'stereographic']),
  /** The frames' own layout is shown, since no geometry places their panels. */
  isNominal: z.boolean(),
  panels: z.array(z.object({ name: z.string(), middle: pointSchema.nullable(), border: pathsSchema })),
  beam: pointSchema.nullable(),
  arcs: pathsSchema,
});
export type AssembledOutlines = z.infer<typeof outlinesSchema>;

export const mostRings = 100;

/** Null is the answer for frames that have no panels to assemble. */
export const assembledCalls = {
  relayed: {
    /** The rings are angles 2θ, or else the frame's strongest. */
    outlineAssembly: call(
      frameRequestSchema.extend({ rings: z.union([z.array(z.number()).max(mostRings), z.literal('strongest')]) }),
      outlinesSchema.nullable(),
    ),
    /** The pixels under a shape that was drawn on the assembled view. */
    pixelsUnder: call(
      frameRequestSchema.omit({ device: true }).extend({ shape: maskShapeSchema }),
      boxesSchema.nullable(),
    ),
  },
  engine: {},
  main: {},
} satisfies CallGroup;
