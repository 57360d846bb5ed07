import { z } from 'zod';

/** What a message can point to. The command line turns each into a flag, and the page into a link to its field. */
export const settingNames = [
  ...['frames', 'component', 'channel', 'detector', 'validity'],
  ...['darks', 'flats', 'leftOutDarks', 'leftOutFlats', 'exposures', 'thresholds', 'mapSettings', 'partial'],
  ...['mask', 'dark', 'flat', 'noise', 'linearity', 'pedestals', 'solidAngle', 'polarization', 'beamPath'],
  ...['distortion', 'binning', 'gridScale', 'warp', 'keepFlux', 'warpedPoni', 'int32', 'sectors', 'integration'],
  ...['geometry', 'flipPoniRows', 'calibrant', 'wavelength', 'pixelSize', 'sensor', 'lockedDistance', 'calibration'],
  ...['anyPyfai', 'mirror', 'flipRows', 'maskRows', 'overwrite', 'refineDistortion', 'roughDistance', 'picks'],
  ...['flatDark', 'flatSense', 'gainOrder', 'doublePixels', 'panelFiles'],
  ...['position', 'scan', 'modules', 'resume'],
  ...['values', 'normalize', 'background', 'backgroundValues', 'absoluteScale', 'incidence', 'sampleOrientation'],
] as const;
export const settingSchema = z.enum(settingNames);
export type Setting = z.infer<typeof settingSchema>;

/** The setting that helps, and a value to try there. */
export const remedyFields = { setting: settingSchema.optional(), value: z.string().optional() };
