import type { CallGroup, Handlers } from '../../contract/calls/call.ts';
import type { Device, DeviceList } from '../../contract/devices.ts';
import type { FrameRequest } from '../../contract/view.ts';
import { findDevices, listDevices } from '../../core/devices/devices.ts';
import type { JobOptions } from '../../core/native/run-job.ts';
import { Preparer } from '../../core/recipe/preparer.ts';
import { FrameEvaluator, type EvaluatedFrame } from '../../core/view/frame-evaluator.ts';

export type EngineHandlers<Group extends CallGroup> = Handlers<Group['relayed'] & Group['engine'], JobOptions>;

// All of the engine's state is a cache, so a new engine carries on where a crashed one stopped.
export const preparer = new Preparer({ lazily: true });
export const frames = new FrameEvaluator(preparer);
let deviceList: Promise<DeviceList> | undefined;

export const probedDevices = (): Promise<DeviceList> => (deviceList ??= listDevices());
export const devicesWithIds = (...ids: string[]): Promise<Device[]> => findDevices(ids, probedDevices);

/** The drivers are loaded here only once they have survived the probe. */
export async function requireDevice(id: string): Promise<void> {
  if (id !== 'cpu') await devicesWithIds(id);
}

export async function evaluate(request: FrameRequest): Promise<EvaluatedFrame> {
  await requireDevice(request.device);
  return frames.evaluate(request);
}
