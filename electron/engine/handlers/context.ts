import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { CallGroup, Handlers, Open, WindowJob } from '../../contract/calls/call.ts';
import type { FrameRequest } from '../../contract/view.ts';
import { findDevices, listDevices } from '../../core/base/devices.ts';
import type { Guard } from '../../core/base/files/guard.ts';
import { isTemplate } from '../../core/base/files/name-template.ts';
import { fiducialHome } from '../../core/base/home.ts';
import type { Control } from '../../core/base/native/run-native.ts';
import { Preparer } from '../../core/correct/preparer.ts';
import { filesOfWork } from '../../core/frames/work-files.ts';
import { JobCache, type Destination } from '../../core/jobs/job.ts';
import { runJob, type Caller, type Finished, type JobRequest } from '../../core/jobs/run-job.ts';
import { FrameEvaluator, type EvaluatedFrame } from '../../core/view/frame-evaluator.ts';
import { MapLoader } from '../../core/view/map-sources.ts';
import type { Device, DeviceList } from '../../model/devices.ts';
import type { JobName } from '../../model/jobs.ts';
import type { Stamp } from '../../model/results/result.ts';
import { isSame } from '../../model/same.ts';

export type EngineHandlers<Group extends CallGroup> = Handlers<Group['relayed'] & Group['engine'], Control>;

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

let jobCache = { inputs: [] as Stamp[], cache: new JobCache() };

/** Jobs share nothing with the viewer, whose caches may be older than the files. */
function cacheFor(inputs: Stamp[]): JobCache {
  if (!isSame(inputs, jobCache.inputs)) jobCache = { inputs, cache: new JobCache() };
  return jobCache.cache;
}

/** What the window brings to a job. The device that it chose by default may fall back to the CPU. */
export async function callerOf(devices: string[], control: Control): Promise<Caller> {
  const isDefault = devices.length === 1 && devices[0] !== 'cpu' && devices[0] === (await probedDevices()).default;
  return { ...control, deviceIds: isDefault ? undefined : devices, listDevices: probedDevices, cacheFor };
}

/** For a name from a dialog, which has asked already whether to replace a file. */
export function guardOf({ work, files }: Open = { files: [] }, { signal }: Control = {}): Guard {
  return { overwrite: true, signal, inputs: () => [...files, ...(work ? filesOfWork(work) : [])] };
}

/** No dialog has asked about the files that a template stands for. */
export const destinationOf = (file: string, open?: Open): Destination => ({
  ...guardOf(open),
  file,
  overwrite: !isTemplate(file),
});

/** A result that only describes a file which the user named is not kept, and so needs no digests. */
export async function perform<Name extends JobName>(
  { work, devices }: WindowJob,
  request: Omit<JobRequest<Name>, 'work'>,
  control: Control,
): Promise<Finished<Name>> {
  const records = request.out ? 'inputs' : 'inputs and outputs';
  // The statistics have no output to offer again, so asking for them once more carries them on.
  const own = !request.out && request.job === 'reduce' && existsSync(fiducialHome());
  const keeping = { endsAtCancel: true, ...(own && { resumes: true, place: join(fiducialHome(), 'statistics') }) };
  return runJob({ ...request, work, keeping }, { ...(await callerOf(devices, control)), records });
}

export const shownMaps = new MapLoader(({ recipe, frame }) => preparer.prepare(recipe, { frame }));
