import { z } from 'zod';
import { pathSchema } from './input.ts';
import type { Derivation } from './recipe/maps.ts';
import { gridScaleSchema } from './summaries/hole-grid.ts';

export const patternFormats = ['xy', 'xye', 'csv', 'chi', 'dat', 'fxye'] as const;
export type PatternFormat = (typeof patternFormats)[number];

export const textFormatOf = (file: string): PatternFormat | undefined =>
  patternFormats.find((format) => file.toLowerCase().endsWith(`.${format}`));

export const frameFormats = ['tiff', 'edf'] as const;
export type FrameFormat = (typeof frameFormats)[number];

export const frameFormatOf = (file: string): FrameFormat | undefined =>
  /\.tiff?$/i.test(file) ? 'tiff' : /\.edf$/i.test(file) ? 'edf' : undefined;

const off = z.boolean().default(false);
const none = z.strictObject({});

/**
 * What decides each job's result besides the recipe. None of it names a place to write, because a run may come from
 * a bundle. A rerun replays a run's jobs in this order, which puts each after those whose results it can use.
 */
export const jobParams = {
  transfer: none,
  pedestals: none,
  'dark-current': none,
  maps: none,
  distortion: gridScaleSchema,
  calibrate: none,
  reduce: z.strictObject({ partial: off, intensities: off }),
  merge: z.strictObject({ partials: z.array(pathSchema).min(1), isVirtual: z.boolean().optional() }),
  'beam-path': none,
  correct: z.strictObject({
    ...{ int32: off, variance: off, flags: off },
    /** A file for each frame, in place of HDF5. */
    format: z.enum(frameFormats).optional(),
    compress: z.boolean().optional(),
  }),
  warp: none,
  integrate: z.strictObject({
    /** `waterfall` writes no file. */
    format: z.enum(['hdf5', 'waterfall', ...patternFormats]).default('hdf5'),
    /** This one alone, in place of the recipe's frames. */
    frame: z.int().nonnegative().optional(),
  }),
};
export type JobName = keyof typeof jobParams;
export type JobParams<Name extends JobName> = z.infer<(typeof jobParams)[Name]>;
export const jobNames = Object.keys(jobParams) as JobName[];
export const jobNameSchema = z.enum(jobNames);

/** What each job makes, as a sentence names it. */
export const products: Record<JobName, { name: string; isPlural: boolean }> = {
  transfer: { name: 'the photon transfer', isPlural: false },
  pedestals: { name: 'the pedestals', isPlural: true },
  'dark-current': { name: 'the dark current', isPlural: false },
  maps: { name: 'the maps', isPlural: true },
  distortion: { name: 'the measured distortion', isPlural: false },
  calibrate: { name: 'the fitted geometry', isPlural: false },
  reduce: { name: 'the statistics', isPlural: true },
  merge: { name: 'the merged parts', isPlural: true },
  'beam-path': { name: "the beam path's transmission", isPlural: false },
  correct: { name: 'the corrected frames', isPlural: true },
  warp: { name: 'the warped frames', isPlural: true },
  integrate: { name: 'the patterns', isPlural: true },
};

/** The jobs that leave a file of maps, by the kind that such a file states. */
export const mapJobs = {
  maps: 'maps',
  statistics: 'reduce',
  darkCurrent: 'dark-current',
  transfer: 'transfer',
  pedestals: 'pedestals',
} as const satisfies Record<Derivation, JobName>;
export type MapJob = (typeof mapJobs)[Derivation];
