import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { cpus } from 'node:os';
import { promisify } from 'node:util';
import { deviceIdSchema, type Device, type DeviceList } from '../../model/devices.ts';
import { FiducialError, toFailure } from '../../model/errors.ts';
import { note, warning, type Notice } from '../../model/notice.ts';
import { native } from './native/addon.ts';
import type { CorrectionRequest, OpenclDevice } from './native/correction.ts';

const probeTimeoutMs = 20_000;

export function cpuDevice(): Device {
  return { id: 'cpu', name: `${cpus()[0]?.model.trim() ?? 'CPU'} (${native.threadCount} threads)`, kind: 'cpu' };
}

/** Asks the drivers in a process of their own, because a broken one crashes or hangs whatever loads it. */
async function probeOpencl(): Promise<OpenclDevice[] | undefined> {
  const probe = createRequire(import.meta.url).resolve('#device-probe');
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  try {
    const options = { env, timeout: probeTimeoutMs, killSignal: 'SIGKILL' } as const;
    const { stdout } = await promisify(execFile)(process.execPath, [probe], options);
    // Drivers print things too, so the answer has the last line to itself.
    return JSON.parse(stdout.slice(stdout.lastIndexOf('\n') + 1)) as OpenclDevice[];
  } catch {
    return undefined;
  }
}

/** The work is bound by memory, so only a GPU with memory of its own beats the CPU back end. */
function fastestGpu(found: OpenclDevice[]): number {
  const worth = (device: OpenclDevice): number =>
    device.isGpu && !device.sharesHostMemory && device.hasDoubles ? device.computeUnits : 0;
  const best = Math.max(1, ...found.map(worth));
  return found.findIndex((device) => worth(device) === best);
}

export async function listDevices(): Promise<DeviceList> {
  const found = await probeOpencl();
  const opencl = (found ?? []).map(({ name, isGpu }, index): Device => ({
    id: `opencl:${index}`,
    name,
    kind: isGpu ? 'gpu' : 'cpu',
  }));
  const gpu = opencl[fastestGpu(found ?? [])];
  const reason = !found
    ? 'The OpenCL driver crashed or hung when asked for its devices'
    : found.length === 0
      ? 'No OpenCL device was found'
      : 'OpenCL offers no dedicated GPU';
  return {
    devices: [cpuDevice(), ...opencl],
    default: gpu?.id ?? 'cpu',
    notice: gpu ? null : `${reason}, so Fiducial computes on the CPU.`,
  };
}

/** The devices with these ids. One that is not there is an error, never a fallback. */
export async function findDevices(ids: string[], list = listDevices): Promise<Device[]> {
  const malformed = ids.find((id) => !deviceIdSchema.safeParse(id).success);
  if (malformed !== undefined) {
    throw new FiducialError('bad-option', `"${malformed}" is not a device. Write cpu or opencl:N.`);
  }
  // The CPU must work whatever state the drivers are in.
  if (ids.every((id) => id === 'cpu')) return [cpuDevice()];
  const { devices, notice } = await list();
  return [...new Set(ids)].map((id) => {
    const device = devices.find((candidate) => candidate.id === id);
    if (device) return device;
    const present = devices.map((candidate) => `${candidate.id} (${candidate.name})`).join(', ');
    const why = devices.length === 1 && notice ? ` ${notice.replace(/, so .*/, '.')}` : '';
    throw new FiducialError('device-unusable', `The device ${id} cannot be used.${why} This machine has: ${present}.`);
  });
}

export function nativeDevices(devices: Pick<Device, 'id'>[]): CorrectionRequest['devices'] {
  return devices.map(({ id }) => (id === 'cpu' ? {} : { openclIndex: Number(id.slice('opencl:'.length)) }));
}

export interface DeviceChoice {
  /** Without them, the default device is taken. */
  deviceIds?: string[];
  listDevices?: () => Promise<DeviceList>;
}

/** Only the default device may fall back to the CPU, and says so. */
export async function onDevices<T>(
  { deviceIds, listDevices: list = listDevices }: DeviceChoice,
  notify: (notices: Notice[]) => void,
  work: (devices: Device[]) => Promise<T>,
): Promise<T> {
  if (deviceIds) return work(await findDevices(deviceIds, list));
  const found = await list();
  if (found.notice) notify([note('cpu-default', found.notice)]);
  try {
    return await work(found.devices.filter(({ id }) => id === found.default));
  } catch (error) {
    const { code, message } = toFailure(error);
    if (code !== 'device-unusable') throw error;
    notify([warning('device-failed', `${message} Starting again on the CPU.`)]);
    return work([cpuDevice()]);
  }
}

export const deviceNames = (devices: Device[]): string => devices.map(({ name }) => name).join(', ');
