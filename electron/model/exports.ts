import { z } from 'zod';
import { noticesSchema } from './notice.ts';

export const exportFormats = [
  'pyfai',
  'dioptas',
  'nxmx',
  'dials',
  'xds',
  'crystfel',
  'fit2d',
  'gsas2',
  'hexrd',
  'imaged11',
  'jungfrau',
] as const;
/** The window saves a mask alone from its Mask step. */
export const formatsAndMask = [...exportFormats, 'mask'] as const;
export type ExportFormat = (typeof formatsAndMask)[number];

export const receiverNames: Record<ExportFormat, string> = {
  pyfai: 'pyFAI',
  dioptas: 'Dioptas',
  nxmx: 'NeXus',
  dials: 'DIALS',
  xds: 'XDS',
  crystfel: 'CrystFEL',
  fit2d: 'FIT2D',
  gsas2: 'GSAS-II',
  hexrd: 'HEXRD',
  imaged11: 'ImageD11',
  jungfrau: 'jungfrau_utils',
  mask: 'any program',
};

export const imageFormats = ['tiff', 'edf', 'npy'] as const;
export type ImageFormat = (typeof imageFormats)[number];

export const panelChoices = ['one', 'modules'] as const;

export const exportSettingsSchema = z.object({
  format: z.enum(formatsAndMask),
  /** Of the mask, the dark and the flat. */
  imageFormat: z.enum(imageFormats).optional(),
  /** Restates the geometry in orientation 3, to which every release of pyFAI gives the same azimuth. */
  anyPyfai: z.boolean().optional(),
  panels: z.enum(panelChoices).optional(),
  /** Exchanges up and down in the laboratory, which changes the handedness and no 2θ. By default, as the usual hand needs. */
  mirror: z.boolean().optional(),
  /** For frames that the receiver reads with their rows in reverse order. By default, for TIFF frames in FIT2D. */
  flipRows: z.boolean().optional(),
});
export type ExportSettings = z.infer<typeof exportSettingsSchema>;
export type ExportOption = Exclude<keyof ExportSettings, 'format'>;

/** The formats to which each setting applies. */
export const formatsWith: Record<ExportOption, ExportFormat[]> = {
  imageFormat: ['pyfai', 'mask'],
  anyPyfai: ['pyfai'],
  panels: ['nxmx', 'dials', 'xds', 'crystfel', 'hexrd'],
  mirror: ['nxmx', 'dials', 'xds', 'crystfel', 'imaged11'],
  flipRows: ['fit2d', 'gsas2'],
};

const lossSchema = z.object({ what: z.string(), maxErrorPixels: z.number() });
export type Loss = z.infer<typeof lossSchema>;

export const exportResultSchema = z.object({
  files: z.record(z.string(), z.string()),
  lost: z.array(lossSchema),
  notices: noticesSchema,
});
export type ExportResult = z.infer<typeof exportResultSchema>;

export function describeError({ maxErrorPixels }: Loss): string | undefined {
  return maxErrorPixels > 0 ? `up to ${Number(maxErrorPixels.toPrecision(3))} px` : undefined;
}
