import type { Device } from '../../contract/devices.ts';
import { nativeDevices } from '../devices/devices.ts';
import type { CorrectionInput } from '../native/module.ts';
import type { Prepared } from '../recipe/preparer.ts';

/** The part of a native request that is the same whichever frames it takes and wherever they go. */
export function correctionOf(
  { validity, maps, recipe }: Prepared,
  devices: Pick<Device, 'id'>[],
): Omit<CorrectionInput, 'plan'> {
  return { validity, maps, noise: recipe.noise, devices: nativeDevices(devices) };
}
