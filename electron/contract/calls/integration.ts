import { z } from 'zod';
import { inputSchema } from '../recipe/basics.ts';
import { intervalSchema } from '../recipe/integration.ts';
import { frameRequestSchema } from '../view.ts';
import { call, onDevice, texts, type CallGroup } from './call.ts';

export const patternFormats = ['xy', 'xye', 'csv'] as const;
export type PatternFormat = (typeof patternFormats)[number];

export const textFormatOf = (file: string): PatternFormat | undefined =>
  patternFormats.find((format) => file.toLowerCase().endsWith(`.${format}`));

const floats = z.instanceof(Float32Array);

/** The outer edges of the bins: in the recipe's unit, and in degrees. */
const edges = { range: intervalSchema, azimuthRange: intervalSchema };

/** One frame's bins, sector by sector. An empty one has a count of 0, and is NaN otherwise. */
export const patternSchema = z.object({ ...edges, intensity: floats, sigma: floats, count: floats });
export type Pattern = z.infer<typeof patternSchema>;

/** A series' 1D patterns, with each row the mean over `framesPerRow` frames. Missing frames are NaN. */
export const waterfallSchema = z.object({
  range: intervalSchema,
  firstFrame: z.int(),
  framesPerRow: z.int(),
  intensity: floats,
  /** How many were integrated. */
  frames: z.int(),
  warnings: texts,
});
export type Waterfall = z.infer<typeof waterfallSchema>;

export const integrationCalls = {
  relayed: {
    /** These two take no notice of the recipe's number of sectors, so that each keeps its own matrix. */
    integrateFrame: call(frameRequestSchema, patternSchema),
    unwrapFrame: call(frameRequestSchema.extend({ sectors: z.int().min(1).max(720) }), patternSchema),
    integrateSeries: call(onDevice, waterfallSchema),
  },
  engine: {
    writePattern: call(frameRequestSchema.extend({ file: inputSchema, format: z.enum(patternFormats) }), texts),
    writeIntegrated: call(onDevice.extend({ file: inputSchema }), waterfallSchema),
  },
  main: {
    savePattern: call(
      frameRequestSchema.extend({ format: z.enum(patternFormats) }),
      z.object({ file: z.string(), warnings: texts }).nullable(),
    ),
    saveIntegrated: call(onDevice, z.object({ file: z.string(), waterfall: waterfallSchema }).nullable()),
  },
} satisfies CallGroup;
