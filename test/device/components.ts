// The kernel that splits colour frames, on every device of this machine.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'node:test';
import { listDevices } from '../../electron/core/base/devices.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { runNative } from '../../electron/core/base/native/run-native.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { correctionOf } from '../../electron/core/correct/request.ts';
import { selectFrames } from '../../electron/core/frames/series/series.ts';
import { newRecipe } from '../../electron/model/recipe.ts';
import { scratch } from '../support/paths.ts';
import { inputs } from '../support/series.ts';

// 37 × 41 pixels are no multiple of any work-group's size, and 70 frames are more than one batch.
const [frames, rows, columns] = [70, 37, 41];
const levels = { raw: (v) => v, shifted: (v) => v - 128, centred: (v) => v / 255 - 0.5 };

function interleavedFile(samples: number) {
  const bytes = Uint8Array.from({ length: frames * rows * columns * samples }, (_, i) => (i * i + 7 * i) % 257);
  const keys = `{'descr': '|u1', 'fortran_order': False, 'shape': (${frames}, ${rows}, ${columns}, ${samples})}`;
  const file = join(scratch(), 'colour.npy');
  writeFileSync(file, Buffer.concat([Buffer.from(`\x93NUMPY\x01\0\x76\0${keys.padEnd(118)}`, 'latin1'), bytes]));
  return { file, bytes };
}

for (const device of (await listDevices()).devices) {
  it(`splits colour frames into exact components on ${device.name}`, async () => {
    for (const [samples, index, component] of [
      [3, 0, 'red'],
      [3, 2, 'blue'],
      [4, 1, 'green'],
      [1, 0, 'grey'],
    ]) {
      const { file, bytes } = interleavedFile(samples);
      const stored = bytes.filter((_, i) => i % samples === index);
      for (const [name, level] of Object.entries(levels)) {
        const prepared = await new Preparer().prepare(
          newRecipe(inputs(`${file}::component=${component},levels=${name}`)),
        );
        const outputs = { value: new Float32Array(stored.length).fill(777) };
        const { plan } = selectFrames(prepared.series, null);
        await runNative(native.correct, { ...correctionOf(prepared, [device]), plan, outputs });
        // 255 is saturated, whatever it is shifted to.
        assert.deepEqual(
          outputs.value,
          Float32Array.from(stored, (v) => (v === 255 ? NaN : level(v))),
        );
      }
    }
  });
}
