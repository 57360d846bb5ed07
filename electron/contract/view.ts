import { z } from 'zod';
import { deviceIdSchema } from './devices.ts';
import { MaskLayer, type MaskLayerName } from './pixel.ts';
import { pointSchema, recipeSchema } from './recipe.ts';
import { frameStatisticsSchema, rulesSchema } from './series.ts';

export const layers = ['raw', 'corrected', 'variance', 'flags'] as const;
export type Layer = (typeof layers)[number];
export const scales = ['linear', 'sqrt', 'log'] as const;
export type Scale = (typeof scales)[number];
export const colourMaps = ['inferno', 'viridis', 'grey'] as const;
export type ColourMap = (typeof colourMaps)[number];

/** One frame under one recipe. The engine keeps no edits, so every request carries these. */
export const frameRequestSchema = z.object({
  recipe: recipeSchema,
  frame: z.int().nonnegative(),
  device: deviceIdSchema,
});
export type FrameRequest = z.infer<typeof frameRequestSchema>;

export const largestScreen = 8192;
const screenLength = z.int().min(1).max(largestScreen);
/** `top` and `left` are in image pixels; `zoom` is screen pixels to one of those. */
export const viewportSchema = z.object({
  top: z.number(),
  left: z.number(),
  zoom: z.number().positive(),
  width: screenLength,
  height: screenLength,
});
export type Viewport = z.infer<typeof viewportSchema>;

const limitsSchema = z.tuple([z.number(), z.number()]);
export type Limits = z.infer<typeof limitsSchema>;

export const viewRequestSchema = frameRequestSchema.extend({
  viewport: viewportSchema,
  layer: z.enum(layers),
  scale: z.enum(scales),
  colourMap: z.enum(colourMaps),
  /** Null asks for automatic limits. */
  limits: limitsSchema.nullable(),
});
export type ViewRequest = z.infer<typeof viewRequestSchema>;

export const frameReportSchema = z.object({
  statistics: frameStatisticsSchema,
  maskedBy: z.record(z.enum(Object.keys(MaskLayer) as MaskLayerName[]), z.int()),
  rules: rulesSchema,
  /** How each map was obtained, such as "mean of 16 frames". */
  mapNotes: z.object({ dark: z.string().optional(), flat: z.string().optional() }),
  warnings: z.array(z.string()),
});
export type FrameReport = z.infer<typeof frameReportSchema>;

export const pictureSchema = z.object({
  /** RGBA, transparent outside the image. */
  pixels: z.instanceof(Uint8Array),
  limits: limitsSchema,
  /** The colour map from the low limit to the high one, as CSS colours. */
  ramp: z.array(z.string()),
  report: frameReportSchema,
});
export type Picture = z.infer<typeof pictureSchema>;

/** Pixels may hold NaN and infinities, which z.number() refuses. */
const sample = z.custom<number>((value) => typeof value === 'number');
export const pixelReportSchema = z.object({
  row: z.int(),
  column: z.int(),
  raw: sample,
  dark: sample.optional(),
  flat: sample.optional(),
  solidAngle: sample.optional(),
  polarization: sample.optional(),
  value: sample,
  variance: sample,
  flags: z.int(),
  maskLayers: z.int(),
  /** Radians, per metre and metres. */
  twoTheta: sample.optional(),
  q: sample.optional(),
  d: sample.optional(),
});
export type PixelReport = z.infer<typeof pixelReportSchema>;

/** What a geometry predicts on the image. Each ring is a list of unbroken arcs. */
export const guideSchema = z.object({
  beam: pointSchema.nullable(),
  rings: z.array(z.array(z.array(pointSchema))),
  /** The share of the image's fine contrast that lies in rings about this geometry's beam. */
  ringShare: z.number(),
});
export type Guide = z.infer<typeof guideSchema>;
