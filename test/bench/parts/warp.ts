import { table } from '../../../electron/cli/output.ts';
import { planWarp } from '../../../electron/core/analysis/warp/plan-warp.ts';
import { native } from '../../../electron/core/base/native/addon.ts';
import { runNative } from '../../../electron/core/base/native/run-native.ts';
import { Preparer } from '../../../electron/core/correct/preparer.ts';
import { correctionOf } from '../../../electron/core/correct/request.ts';
import { selectFrames } from '../../../electron/core/frames/series/series.ts';
import { imageFile } from '../../support/fixtures.ts';
import { recipeFrom } from '../../support/series.ts';
import { splineFile, splineOf } from '../../support/splines.ts';
import { digits, timeSeries } from '../timing.ts';

const shape: [number, number] = [2048, 2048];
const seriesFrames = 24;

/** Noise with one marker in a thousand pixels, under some 20 pixels of distortion. */
async function prepare() {
  const hash = (i) => Math.imul(i + 1, 2654435761 ^ (i << 7)) >>> 8;
  const file = imageFile('uint32', shape, (i) => (hash(i) % 1000 === 0 ? 2 ** 32 - 1 : hash(i) % 4096));
  const spline = splineFile(
    splineOf(
      (i, j) => 20 * Math.sin(1.1 * i + 0.7 * j),
      (i, j) => 20 * Math.cos(0.9 * i - 1.3 * j),
      shape,
    ),
  );
  return new Preparer().prepare(recipeFrom({ series: { files: [file] }, distortion: { enabled: true, spline } }));
}

export async function measure({ devices }) {
  const prepared = await prepare();
  const { plan } = selectFrames(prepared.series, null);
  const series = { ...plan, stretches: Array(seriesFrames).fill(plan.stretches[0]) };
  const results = devices.map((device) => ({ device, kernels: [] }));
  for (const kernel of devices.some(({ kind }) => kind === 'gpu')
    ? ['lanczos3', 'bilinear', 'lanczos5', 'area']
    : ['lanczos3']) {
    const began = performance.now();
    const { table: warp } = await planWarp({
      ...prepared,
      recipe: { ...prepared.recipe, warp: { ...prepared.recipe.warp, kernel } },
    });
    const planMs = performance.now() - began;
    for (const { device, kernels } of results) {
      const request = { ...correctionOf(prepared, [device]), warp };
      const onDeviceMs = device.id === 'cpu' ? null : 1000 * (await runNative(native.timeWarp, { ...request, plan }));
      const { msPerFrame } = await timeSeries(seriesFrames, 1, (job) =>
        runNative(native.correct, { ...request, plan: series, outputs: {} }, job),
      );
      kernels.push({ kernel, planMs, onDeviceMs, fileToHostMs: msPerFrame });
    }
  }
  return { results };
}

export const describe = ({ results }) =>
  results
    .map(({ device, kernels }) =>
      [
        `${device.name} (${device.id}), a simulated 2048 × 2048 frame with variance and flags`,
        ...table([
          ['kernel', 'on the device (ms)', 'file to host (ms a frame)', 'source positions, once (ms)'],
          ...kernels.map(({ kernel, onDeviceMs, fileToHostMs, planMs }) => [
            kernel,
            onDeviceMs && digits(onDeviceMs),
            digits(fileToHostMs),
            digits(planMs),
          ]),
        ]),
      ].join('\n'),
    )
    .join('\n\n');
