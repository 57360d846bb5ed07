import type { Command } from 'commander';
import type { Device } from '../contract/devices.ts';
import { toFailure } from '../contract/errors.ts';
import { cpuDevice, findDevices, listDevices } from '../core/devices/devices.ts';
import { warn } from './output.ts';

/** Runs a job on the devices that `--device` names. Only the default device may fall back to the CPU, and says so. */
export async function runOnDevices<T>(
  command: Command,
  job: (devices: Device[]) => Promise<T>,
): Promise<{ result: T; devices: Device[] }> {
  const run = async (devices: Device[]): Promise<{ result: T; devices: Device[] }> => ({
    result: await job(devices),
    devices,
  });
  const named = command.optsWithGlobals<{ device?: string }>().device;
  if (named !== undefined) return run(await findDevices(named.split(',').map((id) => id.trim())));

  const list = await listDevices();
  if (list.notice) console.error(list.notice);
  try {
    return await run(list.devices.filter(({ id }) => id === list.default));
  } catch (error) {
    const { code, message } = toFailure(error);
    if (code !== 'device-unusable') throw error;
    warn([`${message} Starting again on the CPU.`]);
    return run([cpuDevice()]);
  }
}
