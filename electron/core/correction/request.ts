import type { Device } from '../../contract/devices.ts';
import { FiducialError } from '../../contract/errors.ts';
import { nativeDevices } from '../devices/devices.ts';
import type { CorrectionRequest } from '../native/module.ts';
import type { Prepared } from '../recipe/preparer.ts';
import type { Series } from '../series/series.ts';
import { frameTypes } from '../series/validity.ts';

export function requireFrameType({ dtype, source }: Series): void {
  if (frameTypes.includes(dtype)) return;
  throw new FiducialError(
    'unsupported-file',
    `${source}: holds ${dtype} frames. Fiducial corrects ${frameTypes.join(', ')}; convert them to one of those.`,
  );
}

/** The part of a native request that is the same whichever frames it takes and wherever they go. */
export function correctionOf(
  { series, validity, maps, recipe }: Prepared,
  devices: Pick<Device, 'id'>[],
): Omit<CorrectionRequest, 'plan' | 'outputs'> {
  requireFrameType(series);
  return { validity, maps, noise: recipe.noise, devices: nativeDevices(devices) };
}
