// The record of drivers that have survived being loaded. The command's entry reads it, so it loads no schema.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { ifPossible } from './files/if-possible.ts';
import { cacheFolder } from './cache-folder.ts';
import { native } from './native/addon.ts';
import type { OpenclDevice } from './native/correction.ts';

interface DriverRecord {
  state: string;
  devices: OpenclDevice[];
  /** The process that is loading them. If it dies of that, the next command probes again. */
  loadedBy?: string;
}

/** Where each driver has a file that names its library. */
export const vendorsFolder = (): string => process.env.OCL_ICD_VENDORS ?? '/etc/OpenCL/vendors';

const recordFile = (): string => join(cacheFolder(), `sound-drivers-${hostname()}.json`);
const thisProcess = `${process.pid} ${performance.timeOrigin}`;

/** Changes with a restart of the machine, with an installed library, and with whatever picks other drivers. */
function stateOfDrivers(): string {
  const settings = Object.entries(process.env).filter(([name]) => /^(OCL_|OPENCL_|POCL_|CUDA_|LD_)/.test(name));
  const lists = [vendorsFolder(), '/etc/ld.so.cache'];
  const boot = ifPossible(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8'));
  return JSON.stringify([boot, settings.sort(), lists.map((path) => ifPossible(() => statSync(path).mtimeMs))]);
}

/** The devices of drivers that need no probe. */
export function soundDevices(): OpenclDevice[] | undefined {
  try {
    // A record that cannot be written would outlast a crash.
    const text = readFileSync(recordFile(), { encoding: 'utf8', flag: 'r+' });
    const { state, devices, loadedBy = thisProcess } = JSON.parse(text) as DriverRecord;
    return state === stateOfDrivers() && loadedBy === thisProcess ? devices : undefined;
  } catch {
    // There is no record, or another command is writing it.
    return undefined;
  }
}

/** Starts to open some of the devices that are expected, and gives those that the drivers really have. */
export async function openDevices(
  expected: OpenclDevice[],
  wanted: number[],
  { pinsAhead = false } = {},
): Promise<OpenclDevice[] | undefined> {
  const state = stateOfDrivers();
  const keep = (record: DriverRecord): void => ifPossible(() => writeFileSync(recordFile(), JSON.stringify(record)));
  keep({ state, devices: expected, loadedBy: thisProcess });
  // The job meets any failure again.
  for (const openclIndex of wanted)
    native.openDevice({ openclIndex, pinsAhead }, () => undefined).result.catch(() => undefined);
  const devices = await native.listOpenclDevices({}, () => undefined).result.catch(() => undefined);
  if (devices) keep({ state, devices });
  return devices;
}

/** The work is bound by memory, so only a GPU with memory of its own beats the CPU back end. Without one, -1. */
export function fastestGpu(found: OpenclDevice[]): number {
  const worth = (device: OpenclDevice): number =>
    device.isGpu && !device.sharesHostMemory && device.hasDoubles ? device.computeUnits : 0;
  const best = Math.max(1, ...found.map(worth));
  return found.findIndex((device) => worth(device) === best);
}
