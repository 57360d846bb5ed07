import { z } from 'zod';
import { deviceIdSchema } from '../model/devices.ts';
import { colourMaps } from '../model/display/colour-maps.ts';
import { scales } from '../model/display/scales.ts';
import { inputSchema } from '../model/input.ts';
import { namedLayers } from '../model/mask/pixel.ts';
import { noticesSchema } from '../model/notice.ts';
import { pointSchema, recipeSchema, shapeSchema } from '../model/recipe.ts';
import { frameStatisticsSchema, rulesSchema } from '../model/series.ts';

export const layers = ['raw', 'corrected', 'variance', 'flags'] as const;
export type Layer = (typeof layers)[number];

/** One frame under one recipe. The engine keeps no edits, so every request carries these. */
export const frameRequestSchema = z.object({
  recipe: recipeSchema,
  frame: z.int().nonnegative(),
  device: deviceIdSchema,
});
export type FrameRequest = z.infer<typeof frameRequestSchema>;

const mapSourceSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('file'), input: inputSchema }),
  /** One of the maps that the recipe corrects with. `plane` picks one of a map that has several. */
  z.object({ kind: z.literal('correction'), name: z.string(), plane: z.int().nonnegative().optional() }),
  /** Made by what core/view/map-sources.ts has registered under that name. */
  z.object({ kind: z.literal('computed'), name: z.string(), settings: z.unknown().optional() }),
]);
export type MapSource = z.infer<typeof mapSourceSchema>;

/** What the viewer shows: a layer of the frame, or a map. A map needs no series. */
export const subjectSchema = frameRequestSchema.partial({ recipe: true }).extend({
  layer: z.enum(layers),
  map: z.object({ source: mapSourceSchema, signed: z.boolean(), masked: z.boolean() }).optional(),
  /** Asks for the panels as the sample sees them, if there are any. Positions then count that picture's cells. */
  assembled: z.boolean().optional(),
  /** A long list of files travels once. With `isLeftOut`, the engine looks it up by its key. */
  fileList: z.object({ key: z.string(), isLeftOut: z.boolean() }).optional(),
});
export type Subject = z.infer<typeof subjectSchema>;

export const largestScreen = 8192;
const screenLength = z.int().min(1).max(largestScreen);
/** `top` and `left` are in image pixels; `zoom` is screen pixels to one of those. */
const viewportSchema = z.object({
  top: z.number(),
  left: z.number(),
  zoom: z.number().positive(),
  width: screenLength,
  height: screenLength,
});
export type Viewport = z.infer<typeof viewportSchema>;

const limitsSchema = z.tuple([z.number(), z.number()]);
export type Limits = z.infer<typeof limitsSchema>;

const layerIdSchema = z.union([z.int().min(0), z.enum(namedLayers)]);
const tintSchema = z.object({ layer: layerIdSchema, colour: z.string(), opacity: z.number().min(0).max(1) });
export type Tint = z.infer<typeof tintSchema>;

export const viewRequestSchema = subjectSchema.extend({
  viewport: viewportSchema,
  scale: z.enum(scales),
  colourMap: z.enum(colourMaps),
  /** Null asks for automatic limits. */
  limits: limitsSchema.nullable(),
  /** What a screen pixel shows of the values beneath it. */
  reduction: z.enum(['largest', 'mean']),
  /** The mask's visible layers. The first lies on top. */
  tints: z.array(tintSchema).max(255),
  /** Asks for the raw frame as well, in the same colours. */
  withRaw: z.boolean(),
  withNumbers: z.boolean(),
});
export type ViewRequest = z.infer<typeof viewRequestSchema>;

/** Asks for more of a picture that the window has. */
export const tilesRequestSchema = viewRequestSchema
  .omit({ viewport: true })
  .extend({ viewports: z.array(viewportSchema).max(64) });
export type TilesRequest = z.infer<typeof tilesRequestSchema>;

const frameReportSchema = z.object({
  frame: z.int(),
  /** The file that holds it. */
  file: z.string(),
  /** Of the corrected values. */
  unit: z.string(),
  statistics: frameStatisticsSchema,
  /** Of the other layers, only the pixels outside the gaps and the file's own mask are counted. */
  maskedBy: z.array(z.object({ layer: layerIdSchema, pixels: z.int() })),
  rules: rulesSchema,
  /** The names of the maps that the recipe corrects with. */
  maps: z.array(z.string()),
  /** How each map was obtained, such as "mean of 16 frames". */
  mapNotes: z.record(z.string(), z.string().optional()),
  /** The model and the gain that are in force. */
  noise: recipeSchema.shape.noise.unwrap().extend({ isStored: z.boolean() }),
  notices: noticesSchema,
});
export type FrameReport = z.infer<typeof frameReportSchema>;

const renderingSchema = z.object({
  /** RGBA, transparent outside the image. */
  pixels: z.instanceof(Uint8Array),
  /** The values of the pixels in sight, row by row. NaN where there is none. */
  numbers: z.object({ top: z.int(), left: z.int(), columns: z.int(), values: z.instanceof(Float64Array) }).optional(),
});
export type Rendering = z.infer<typeof renderingSchema>;

const tileSchema = renderingSchema.extend({ raw: renderingSchema.optional() });
export type Tile = z.infer<typeof tileSchema>;

/** The same for as long as the values, flags and mask behind the picture are. */
const version = z.string();

export const tilesSchema = z.object({ version, tiles: z.array(tileSchema) });
export type Tiles = z.infer<typeof tilesSchema>;

export const pictureSchema = tileSchema.extend({
  /** How the detector's free panels are shown, if it has any. */
  panels: z.enum(['stored', 'assembled']).optional(),
  version,
  shape: shapeSchema,
  limits: limitsSchema,
  /** Those of the raw frame, where it would be one flat colour within `limits`. */
  rawLimits: limitsSchema.optional(),
  /** Of a sample of the valid pixels. */
  histogram: z.object({ edges: z.instanceof(Float64Array), counts: z.instanceof(Uint32Array) }),
  report: frameReportSchema.optional(),
});
export type Picture = z.infer<typeof pictureSchema>;

/** Pixels may hold NaN and infinities, which z.number() refuses. */
const sample = z.custom<number>((value) => typeof value === 'number');

/** One correction: what it takes the value by, and the value after it. */
const stepSchema = z.object({ name: z.string(), by: sample, unit: z.string(), gives: sample });
export type CorrectionStep = z.infer<typeof stepSchema>;

const chainSchema = z.object({
  raw: sample,
  steps: z.array(stepSchema),
  value: sample,
  variance: sample,
  flags: z.int(),
  maskLayers: z.array(layerIdSchema),
  /** Radians, per metre and metres. */
  twoTheta: sample.optional(),
  q: sample.optional(),
  d: sample.optional(),
});
export type PixelChain = z.infer<typeof chainSchema>;

export const pixelReportSchema = z.object({
  row: z.int(),
  column: z.int(),
  /** The value in the layer or map that is on show. */
  shown: sample,
  /** In the assembled view: the name of the pixel's panel, or null for a cell that shows no pixel. */
  panel: z.string().nullish(),
  chain: chainSchema.optional(),
});
export type PixelReport = z.infer<typeof pixelReportSchema>;

export const profileSchema = z.object({
  /** In pixels from the line's start. */
  distance: z.instanceof(Float64Array),
  value: z.instanceof(Float64Array),
});
export type Profile = z.infer<typeof profileSchema>;

/** Of the pixels that have a value. The deviation has the divisor n - 1. */
export const regionSchema = z.object({
  pixels: z.int(),
  valid: z.int(),
  sum: sample,
  mean: sample,
  deviation: sample,
  median: sample,
  min: sample,
  max: sample,
});
export type Region = z.infer<typeof regionSchema>;

/** What a geometry predicts on the image. Each ring is a list of unbroken arcs. */
export const guideSchema = z.object({
  beam: pointSchema.nullable(),
  rings: z.array(z.array(z.array(pointSchema))),
  /** The share of the image's fine contrast that lies in rings about this geometry's beam. */
  ringShare: z.number(),
});
export type Guide = z.infer<typeof guideSchema>;
