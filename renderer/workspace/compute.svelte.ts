import type { DeviceList } from '../../electron/model/devices.ts';
import { api } from '../bridge/api.ts';
import { notices } from './notices.svelte.ts';

/** The device that computes, and whether the engine is alive. */
class Compute {
  list = $state.raw<DeviceList>();
  /** The CPU until the drivers have been asked, so that a slow one holds nothing up. */
  device = $state('cpu');
  /** Nothing is sent to a stopped engine until the user has chosen how to go on. */
  stopped = $state(false);

  /** Goes on with the `preferred` device, or else the fastest. */
  async findDevices(preferred?: string): Promise<void> {
    await notices.attempt('Looking for devices', async () => {
      this.list = await api.listDevices();
      this.device = preferred ?? this.list.default;
    });
  }

  resumeOn(device: string): void {
    this.device = device;
    this.stopped = false;
    if (!this.list) void this.findDevices(device);
  }
}

export const compute = new Compute();
