import type { Command } from 'commander';
import { wakeDevices, type DeviceChoice } from '../core/base/devices.ts';
import type { Preparer } from '../core/correct/preparer.ts';
import type { Following } from '../core/jobs/job.ts';
import { isSmallJob } from '../core/jobs/small-job.ts';
import type { JobName } from '../model/jobs.ts';
import type { Recipe } from '../model/recipe.ts';

export function namedDevices(command: Command): string[] | undefined {
  const { device } = command.optsWithGlobals<{ device?: string }>();
  return device?.split(',').map((id) => id.trim());
}

/** Comes first in a command, so that a GPU wakes while the job is being prepared. */
export function chooseDevices(
  command: Command,
  { job, recipe, follow }: { job: JobName; recipe: Recipe; follow?: Following },
  preparer: Preparer,
): DeviceChoice {
  const deviceIds = namedDevices(command);
  const staysOnCpu = deviceIds?.every((id) => id === 'cpu') ?? (!follow && isSmallJob(job, recipe, preparer));
  if (staysOnCpu) return { deviceIds: ['cpu'] };
  const list = wakeDevices(deviceIds);
  return { deviceIds, listDevices: () => list };
}
