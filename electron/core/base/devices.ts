import { cpus } from 'node:os';
import { deviceIdSchema, type Device, type DeviceList } from '../../model/devices.ts';
import { FiducialError, toFailure } from '../../model/errors.ts';
import { note, warning, type Notice } from '../../model/notice.ts';
import { loadDrivers, probeDrivers } from './drivers.ts';
import { native } from './native/addon.ts';
import type { CorrectionRequest, OpenclDevice } from './native/correction.ts';
import { fastestGpu } from './sound-drivers.ts';

export function cpuDevice(): Device {
  return { id: 'cpu', name: `${cpus()[0]?.model.trim() ?? 'CPU'} (${native.threadCount} threads)`, kind: 'cpu' };
}

export function listOf(found: OpenclDevice[] | undefined): DeviceList {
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

/** Loads no driver into this process. */
export const listDevices = async (): Promise<DeviceList> => listOf(await probeDrivers());

/** Lists the devices for a job on these, or else on the default one, and starts to open them in the background. */
export async function wakeDevices(ids?: string[]): Promise<DeviceList> {
  const choose = (found: OpenclDevice[]): number[] =>
    [...found.keys()].filter((index) => (ids ? ids.includes(`opencl:${index}`) : index === fastestGpu(found)));
  return listOf(await loadDrivers(choose));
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
  { deviceIds, listDevices: list = () => wakeDevices(deviceIds) }: DeviceChoice,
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
