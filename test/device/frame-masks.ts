// A mask for each frame, in every sample type and on every device of this machine.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { listDevices } from '../../electron/core/base/devices.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { runNative } from '../../electron/core/base/native/run-native.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { correctionOf } from '../../electron/core/correct/request.ts';
import { selectFrames } from '../../electron/core/frames/series/series.ts';
import { typeRanges } from '../../electron/core/frames/series/validity.ts';
import { recipeFrom } from '../support/series.ts';
import { seriesFile } from '../support/simulated.ts';

const [frames, pixels, shape] = [70, 99, [70, 9, 11]];
const data = new Uint32Array(frames * pixels).map((_, i) => (i % pixels === Math.floor(i / pixels) ? 4 : 1 << 31));
const more = [{ path: '/entry/instrument/detector/pixel_mask', dtype: 'uint32', shape, data }];

for (const device of (await listDevices()).devices) {
  it(`gives each frame its own mask, and keeps every other value, on ${device.name}`, async () => {
    for (const [dtype, [least, most]] of Object.entries(typeRanges)) {
      if (dtype.endsWith('64') && device.id !== 'cpu') continue;
      const values = most < 2 ** 16 ? [least, most, most - 1, 0] : [Math.max(least, -2), 65535, 0, 7];
      const asSample = dtype.endsWith('int64') ? BigInt : Number;
      const file = seriesFile(dtype, shape, (pixel) => asSample(values[pixel % 4]), { more });
      const prepared = await new Preparer().prepare(recipeFrom({ series: { files: [file] }, markers: 'none' }));
      const { plan } = selectFrames(prepared.series, null);
      const outputs = { value: new Float32Array(data.length) };
      await runNative(native.correct, { ...correctionOf(prepared, [device]), plan, outputs });
      const expected = Array.from(data, (bits, i) => (bits === 4 ? NaN : values[(i % pixels) % 4]));
      assert.deepEqual([...outputs.value], expected, dtype);
    }
  });
}
