// A rough guess of how long work takes. It picks a device and a part's length, neither of which changes a result.
import type { Device } from '../../model/devices.ts';
import { native } from '../base/native/addon.ts';
import type { Series } from '../frames/series/series.ts';

const pixelsInSecond = { gpu: 3e10, thread: 2.5e8 };
const bytesInSecond = { plain: 1.5e9, compressed: 5e7 };
const secondsFor = { frame: 1e-5, readFile: 1e-4, writtenFile: 2e-3 };

/** How many times as long as a plain correction a pixel takes. */
export const slownessOf = { mean: 0.5, order: 2, maps: 2.5, clipping: 4, warp: 25, newPosition: 100 };

export const secondsOnCpu = (pixels: number): number => pixels / (pixelsInSecond.thread * native.threadCount);

export interface FrameWork {
  frames: number;
  slowness?: number;
  bytesWritten?: number;
  compress?: boolean;
  filesWritten?: number;
}

export function guessSeconds(series: Series, devices: Partial<Pick<Device, 'kind'>>[], work: FrameWork): number {
  const { frames, slowness = 1, bytesWritten = 0, compress, filesWritten = 0 } = work;
  const hasGpu = devices.some(({ kind }) => kind === 'gpu');
  const pixels = series.rows * series.columns * slowness;
  const reading = secondsFor.frame + (secondsFor.readFile * series.files.length) / series.frames;
  return (
    frames * ((hasGpu ? pixels / pixelsInSecond.gpu : secondsOnCpu(pixels)) + reading) +
    bytesWritten / bytesInSecond[compress ? 'compressed' : 'plain'] +
    filesWritten * secondsFor.writtenFile
  );
}
