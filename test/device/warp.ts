// The warp on every device, against a float64 reference.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { planWarp } from '../../electron/core/analysis/warp/plan-warp.ts';
import { listDevices } from '../../electron/core/base/devices.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { runNative } from '../../electron/core/base/native/run-native.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { correctionOf } from '../../electron/core/correct/request.ts';
import { selectFrames } from '../../electron/core/frames/series/series.ts';
import { readSpline } from '../../electron/core/instrument/distortion/spline-file.ts';
import { parsePoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { poniOf } from '../../electron/model/geometry/poni.ts';
import { warpKernels } from '../../electron/model/recipe/warp.ts';
import { readArray } from '../support/arrays.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { recipeFrom } from '../support/series.ts';
import { splineFile, splineOf } from '../support/splines.ts';

const { devices } = await listDevices();
const shape: [number, number] = [61, 83];
const [pixels, frames] = [shape[0] * shape[1], 3];
// Noise from 500 to 1500 is the hardest image to interpolate. One pixel in 90 is a marker.
const noise = (i) => 500 + ((Math.imul(i + 1, 2654435761 ^ (i << 7)) >>> 8) % 1000);
const series = imageFile('uint32', [frames, ...shape], (i) => (noise(i) % 90 === 0 ? 2 ** 32 - 1 : noise(i)));
const mask = { shapes: [{ kind: 'rectangle', top: 20, left: 30, height: 4, width: 9 }] };

// It keeps the image's rim in place or moves it outwards, where a spline is not defined.
const spline = splineFile(
  splineOf(
    (i, j) => 0.5 * Math.sin(1.1 * i + 0.7 * j * j) + 1.2 * (j - 2.5),
    (i, j) => 0.6 * Math.cos(0.9 * i - 1.3 * j) + (i - 3),
    shape,
  ),
);
const distortion = { enabled: true, spline };
const flat = parsePoni(poniG({ Distance: 0.03, Poni1: 0.004, Poni2: 0.011 }), 'g.poni').geometry;
const tilted = { ...flat, rot1: 0.2, rot2: -0.15, rot3: 0.4 };
const modules = [
  { top: 0, left: 0, height: 61, width: 38, shiftRow: 0.4, shiftColumn: -0.7, rotation: 0.004 },
  { top: 0, left: 43, height: 61, width: 40, shiftRow: -1.3, shiftColumn: 0.2, rotation: -0.01, shiftNormal: 3e-4 },
];

const cases = [
  ...warpKernels.map((kernel) => [`a spline, ${kernel}`, { distortion, warp: { kernel } }]),
  ['a shift along one axis', { warp: { shift: [0, -2.25] } }],
  ['flags that spread as far as the values', { distortion, warp: { flagKernel: 'lanczos5' } }],
  ['flags that do not spread', { distortion, warp: { kernel: 'bilinear', flagKernel: 'nearest' } }],
  ['no flux scaling', { distortion, warp: { keepFlux: false } }],
  ['the inverse of a shift', { warp: { shift: [1.3, 0.6], inverse: true } }],
  ['the inverse of a projection', { geometry: { ...tilted, rot3: 0 }, warp: { project: true, inverse: true } }],
  ['a projection on a grid of 10', { geometry: tilted, warp: { project: true, gridPitch: 10 } }],
  ['a spline and a projection', { distortion, geometry: tilted, warp: { project: true } }],
  ['modules on a grid of 16', { geometry: { ...tilted, modules }, warp: { gridPitch: 16 } }],
  [
    'projected modules, by area',
    { geometry: { ...tilted, modules }, warp: { project: true, kernel: 'area', gridPitch: 7 } },
  ],
];

async function prepare(fields, files = [series]) {
  const prepared = await new Preparer().prepare(recipeFrom({ series: { files }, ...fields }));
  return { prepared, ...(await planWarp(prepared)) };
}

async function run({ prepared, table }, on) {
  const { plan, indices } = selectFrames(prepared.series, null);
  const poisoned = (Type) => new Type(indices.length * plan.rows * plan.columns).fill(77);
  const outputs = { value: poisoned(Float32Array), variance: poisoned(Float32Array), flags: poisoned(Uint8Array) };
  await runNative(native.correct, { ...correctionOf(prepared, on), plan, outputs, warp: table });
  return outputs;
}

const lastFrame = (plane) => plane.subarray(-pixels);
const folder = scratch();
const planned = await Promise.all(cases.map(([, fields]) => prepare({ mask, ...fields })));
const unwarped = await run({ prepared: planned[0].prepared }, [{ id: 'cpu' }]);
for (const [name, plane] of Object.entries(unwarped)) writeFileSync(join(folder, name), lastFrame(plane));
const questions = await Promise.all(
  planned.map(async ({ prepared: { recipe } }, index) => ({
    ...Object.fromEntries(Object.keys(unwarped).map((name) => [name, join(folder, name)])),
    ...{
      shape,
      warp: recipe.warp,
      out: join(folder, String(index)),
      geometry: recipe.geometry ? poniOf(recipe.geometry) : undefined,
    },
    spline: recipe.distortion.enabled ? readSpline(spline) : undefined,
    ideal: (await prepare({ ...cases[index][1], warp: { ...recipe.warp, inverse: false } })).summary.geometry,
  })),
);
const positionErrors = python('oracle/warp_reference.py', textFile('cases.json', JSON.stringify(questions)));

/** Against each pixel's own value, or the image's typical one where that is larger. */
function worstError(actual, expected) {
  return expected.reduce((worst, value, i) => {
    if (!Number.isFinite(value)) return Object.is(actual[i], value) ? worst : Infinity;
    return Math.max(worst, Math.abs(actual[i] - value) / Math.max(Math.abs(value), 500));
  }, 0);
}
const total = (values) => values.reduce((sum, value) => sum + (value || 0), 0);

it('reports the largest position error of the grid, and puts projected images on a plane normal to the beam', () => {
  planned.forEach(({ summary }, index) => {
    // The reference leaves out the rim, where the kernel leaves the image.
    const ratio = (summary.maxPositionErrorPixels + 1e-9) / (positionErrors[index] + 1e-9);
    assert.ok(ratio > 0.999 && ratio < 1.1, `${cases[index][0]}: ${ratio}`);
  });
  const { summary } = planned[cases.findIndex(([name]) => name === 'a projection on a grid of 10')];
  assert.ok(summary.maxPositionErrorPixels > 0.01);
  assert.deepEqual([summary.geometry.rot1, summary.geometry.rot2], [0, 0]);
});

for (const device of devices) {
  describe(`warp on ${device.id}: ${device.name}`, () => {
    cases.forEach(([name], index) => {
      it(name, async (test) => {
        const warped = await run(planned[index], [device]);
        const expected = readArray(questions[index].out, Float64Array);
        const [value, variance, flags] = [0, 1, 2].map((plane) =>
          expected.subarray(plane * pixels, (plane + 1) * pixels),
        );
        assert.ok(flags.filter((flag) => flag === 0).length > pixels / 3);
        assert.equal(flags.filter((flag, i) => flag !== lastFrame(warped.flags)[i]).length, 0, 'flags that differ');
        const worst = Math.max(
          worstError(lastFrame(warped.value), value),
          worstError(lastFrame(warped.variance), variance),
        );
        test.diagnostic(`worst error ${worst.toExponential(1)}`);
        assert.ok(worst < 1e-4, `${worst}`);
        assert.deepEqual(warped, await run(planned[index], [{ id: 'cpu' }]), 'the same bits as on the CPU');
      });
    });

    it('changes nothing in an identity, with any kernel', async () => {
      const still = {
        enabled: true,
        spline: splineFile(
          splineOf(
            () => 0,
            () => 0,
            shape,
          ),
        ),
      };
      for (const kernel of warpKernels) {
        const identities = [
          { warp: { kernel, shift: [0, 0] } },
          { distortion: still, geometry: tilted, warp: { kernel, gridPitch: 10 } },
        ];
        for (const fields of identities)
          assert.deepEqual(await run(await prepare({ mask, ...fields }), [device]), unwarped, kernel);
      }
    });

    it('lets no marker and no masked value into a neighbour', async () => {
      const spotted = imageFile('int32', shape, (i) => (i % 97 === 0 ? -(2 ** 31) : i === 22 * 83 + 33 ? 1e9 : 100));
      for (const kernel of warpKernels) {
        const { value, flags } = await run(await prepare({ mask, warp: { kernel, shift: [0.4, -0.3] } }, [spotted]), [
          device,
        ]);
        assert.ok(
          value.every((level, i) => (flags[i] ? Number.isNaN(level) : Math.abs(level - 100) < 1e-4)),
          kernel,
        );
      }
    });

    it('conserves counts with the area kernel', async () => {
      const isInside = (i) => Math.abs(i / 83 - 30) < 18 && Math.abs((i % 83) - 41) < 26;
      const counts = Array.from({ length: pixels }, (_, i) => (isInside(i) ? noise(i) : 0));
      const fields = { distortion, geometry: tilted, warp: { kernel: 'area', project: true, gridPitch: 10 } };
      const { value } = await run(await prepare(fields, [imageFile('int32', shape, counts)]), [device]);
      assert.ok(Math.abs(total(value) / total(counts) - 1) < 1e-8, `${total(value)} of ${total(counts)}`);
    });
  });
}

it('gives the same bits on all devices together', async () => {
  assert.deepEqual(await run(planned[3], devices), await run(planned[3], [devices[0]]));
});
