// Bitshuffle-LZ4, which an OpenCL device decodes itself.
import { randomInt, randomLcg } from 'd3-random';
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { listDevices, nativeDevices } from '../../electron/core/base/devices.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { runNative } from '../../electron/core/base/native/run-native.ts';
import { openSeries, selectFrames } from '../../electron/core/frames/series/series.ts';
import { validityOf } from '../../electron/core/frames/series/validity.ts';
import { readAll } from '../support/frames.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { inputs } from '../support/series.ts';

const cases = python('oracle/packed_cases.py', scratch());
const { devices } = await listDevices();

async function decodeOn(device, file) {
  const { plan, indices } = selectFrames(openSeries(inputs(`${file}::/packed`)), null);
  const value = new Float32Array(indices.length * plan.rows * plan.columns).fill(-77);
  await runNative(native.correct, {
    plan,
    validity: validityOf({ dtype: plan.dtype, markers: 'none' }).validity,
    maps: {},
    noise: { model: 'poisson', gain: 1, readNoise: 0 },
    devices: nativeDevices([device]),
    outputs: { value },
  });
  return value;
}

for (const device of devices) {
  describe(`decoding on ${device.id}: ${device.name}`, () => {
    // liblz4 takes a distance of 0 for a run of zeros.
    for (const { name, file, isDamaged } of cases.filter(
      ({ name }) => device.id !== 'cpu' || !name.endsWith('distance 0'),
    )) {
      it(isDamaged ? `names the frame with ${name}` : name, async () => {
        if (isDamaged) return assert.rejects(decodeOn(device, file), /frame 7 of this file is damaged: LZ4 block 1 /);
        const expected = Float32Array.from(await readAll(openSeries(inputs(`${file}::/plain`))), Number);
        assert.deepEqual(await decodeOn(device, file), expected);
      });
    }

    if (device.id === 'cpu') return;
    it('gives the same from memory that was pinned ahead', async () => {
      await runNative(native.openDevice, { ...nativeDevices([device])[0], pinsAhead: true });
      for (const { file } of cases.filter(({ isDamaged }) => !isDamaged)) {
        const expected = Float32Array.from(await readAll(openSeries(inputs(`${file}::/plain`))), Number);
        assert.deepEqual(await decodeOn(device, file), expected);
      }
    });

    it('gives what the CPU gives, or refuses, whichever bytes of a chunk are changed', async () => {
      const { file } = cases.find(({ name }) => name === 'int16');
      const sound = readFileSync(file);
      const random = randomInt.source(randomLcg(1));
      const outcome = (on, path) =>
        decodeOn(on, path).catch((error) => (/is damaged/.test(error.message) ? 'refused' : assert.fail(error)));
      let refused = 0;
      for (let round = 0; round < 150; round++) {
        // The chunks of frames 1 to 3, found by their header, are mostly tokens.
        const bytes = Buffer.from(sound);
        const header = Buffer.from([0, 0, 0, 0, 0, 0, 0x51, 0x46, 0, 0, 0x20, 0]);
        let start = bytes.indexOf(header);
        for (let frame = random(1, 4)(); frame > 0; frame--) start = bytes.indexOf(header, start + 1);
        bytes[start + random(12, 120)()] = random(256)();
        writeFileSync(`${file}.changed`, bytes);
        const onDevice = await outcome(device, `${file}.changed`);
        if (onDevice === 'refused') refused++;
        else assert.deepEqual(onDevice, await outcome(devices[0], `${file}.changed`));
      }
      assert.ok(refused > 20 && refused < 150, `${refused} were refused`);
    });
  });
}
