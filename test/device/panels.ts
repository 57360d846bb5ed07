// Free panels on every device, against the simulated rings and the angles of oracle/panels.py.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { integrateFrames } from '../../electron/core/analysis/integration/integrate.ts';
import { makeMatrix } from '../../electron/core/analysis/integration/matrix.ts';
import { listDevices } from '../../electron/core/base/devices.ts';
import { castBeamPath } from '../../electron/core/correct/corrections/beam-path-builder.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { selectFrames } from '../../electron/core/frames/series/series.ts';
import { binCentres } from '../../electron/model/units/radial-units.ts';
import {
  centroidNear,
  everything,
  modelOf,
  relative,
  rightAngle,
  shaped,
  thickSensor,
  worstError,
} from '../support/panels.ts';
import { recipeFrom } from '../support/series.ts';

const { devices } = await listDevices();
const scenes = Object.entries({
  'two panels at right angles': rightAngle,
  'nested panels on an arm, with parallax': everything(2, thickSensor),
  'uneven, bent, hexagonal and tabulated pixels': shaped(),
  'the same with parallax': shaped(2, thickSensor),
}).map(([name, geometry]) => ({ name, geometry, model: modelOf(geometry) }));
const [corner] = scenes;
const degrees = (radians) => (radians * 180) / Math.PI;
const total = (values) => values.reduce((sum, value) => sum + value, 0);

const recipeOf = ({ geometry, model }, settings) =>
  recipeFrom({ series: { files: [model.frames] }, geometry, ...settings });

async function integrate(scene, on, integration, absolute = false) {
  const corrections = {
    solidAngle: { enabled: true, absolute },
    polarization: { enabled: true, factor: scene.model.polarization },
  };
  const recipe = recipeOf(scene, { ...corrections, integration: { unit: '2th_deg', ...integration } });
  const prepared = await new Preparer().prepare(recipe);
  const { plan } = selectFrames(prepared.series, null);
  const job = { prepared, matrix: await makeMatrix(prepared), devices: on, plan };
  const { range, intensity, count } = await integrateFrames(job, plan);
  return { range, intensity, count };
}

const cast = (scene, on, objects) =>
  castBeamPath(
    {
      recipe: recipeOf(scene, { beamPath: { enabled: true, objects } }),
      shape: scene.geometry.detector.shape,
      devices: on,
    },
    { withTransmitted: true },
  );

for (const device of devices) {
  describe(`free panels on ${device.id}: ${device.name}`, () => {
    for (const split of ['none', 'bbox']) {
      it(`put the rings of two panels at right angles at their 2θ, on one background, with the split ${split}`, async (test) => {
        const settings = { split, bins: 1050, range: [5, 110] };
        const result = await integrate(corner, [device], settings);
        const [centres, { rings, background }] = [binCentres(result.range, 1050), corner.model];
        const seen = rings.filter((angle) => angle < 108);
        const misses = seen.map((angle) =>
          Math.abs(centroidNear(angle, result.intensity, centres, background) - angle),
        );
        test.diagnostic(`${seen.length} rings, at most ${Math.max(...misses).toFixed(4)}° off`);
        assert.ok(seen.at(-1) > 100 && misses.every((miss) => miss < 0.01), `${misses}`);
        const between = seen.slice(1).map((angle) => result.intensity[(angle - 4 - 5) * 10]);
        assert.ok(
          between.every((level) => relative(level, background) < 1e-4),
          `${between}`,
        );
        assert.deepEqual(result, await integrate(corner, [{ id: 'cpu' }], settings));
      });

      it(`take in each pixel of a panel once, and no other, with the split ${split}`, async () => {
        for (const scene of scenes) {
          const pixels = scene.model.map('twoTheta').filter((angle) => angle >= 0).length;
          for (const settings of [{}, { azimuthBins: 36 }, { unit: 'q_A^-1' }]) {
            const { count } = await integrate(scene, [device], { split, bins: 200, ...settings });
            assert.ok(relative(total(count), pixels) < 1e-5, `${scene.name}: ${total(count)} of ${pixels}`);
          }
        }
      });
    }

    for (const scene of scenes) {
      it(`sort ${scene.name} by 2θ and azimuth as NumPy does`, async () => {
        const [twoTheta, azimuth] = ['twoTheta', 'azimuth'].map(scene.model.map);
        const expected = new Float64Array(90 * 36);
        twoTheta.forEach((angle, at) => {
          const bin = Math.floor((degrees(azimuth[at]) + 179.9) / 10 + 36) % 36;
          if (angle >= 0) expected[bin * 90 + Math.floor(degrees(angle) / 2)]++;
        });
        const bins = { bins: 90, range: [0, 180], azimuthBins: 36, azimuthRange: [-179.9, 180.1] };
        const { count } = await integrate(scene, [device], { split: 'none', ...bins });
        assert.deepEqual([...count], [...expected]);
        // A split pixel gives its neighbouring bins about as much as it takes from them.
        const split = await integrate(scene, [device], { split: 'bbox', ...bins });
        assert.ok(total(expected.map((pixels, bin) => Math.abs(split.count[bin] - pixels))) < 0.03 * total(expected));
      });

      it(`share out ${scene.name} by each pixel's own corners, and divide by its own solid angle`, async () => {
        const [twoTheta, corners, counts] = ['twoTheta', 'cornerTwoTheta', 'counts'].map(scene.model.map);
        const [solidAngle, polarization] = ['solidAngle', 'polarization'].map(scene.model.map);
        const [bins, perRadian] = [1800, 1800 / Math.PI];
        const [count, signal, norm] = [0, 1, 2].map(() => new Float64Array(bins));
        twoTheta.forEach((angle, at) => {
          const reach = Math.max(...corners.subarray(4 * at, 4 * at + 4).map((corner) => Math.abs(corner - angle)));
          const [low, high] = [Math.max(0, angle - reach) * perRadian, (angle + reach) * perRadian];
          for (let bin = Math.floor(low); bin < high; bin++) {
            const share = (Math.min(high, bin + 1) - Math.max(low, bin)) / (high - low);
            count[bin] += share;
            signal[bin] += share * counts[at];
            norm[bin] += share * solidAngle[at] * polarization[at];
          }
        });
        const settings = { bins, range: [0, 180] };
        const boxes = await integrate(scene, [device], { split: 'bbox', ...settings }, true);
        const full = [...count.keys()].filter((bin) => bin > 10 && count[bin] > 5);
        assert.ok(full.length > 300);
        assert.ok(Math.max(...full.map((bin) => relative(boxes.count[bin], count[bin]))) < 1e-4);
        assert.ok(Math.max(...full.map((bin) => relative(boxes.intensity[bin], signal[bin] / norm[bin]))) < 1e-4);

        // A polygon's share lies about the mean of its corners, as a bin's centre does about its pixels'.
        const polygons = await integrate(scene, [device], { split: 'full', ...settings });
        const placed = twoTheta.filter((angle) => angle >= 0);
        const middle = total(polygons.count.map((pixels, bin) => (pixels * (bin + 0.5)) / placed.length));
        assert.ok(relative(total(polygons.count), placed.length) < 1e-5);
        assert.ok(Math.abs(middle - (total(placed) / placed.length) * perRadian) < 0.01);
        assert.deepEqual(polygons, await integrate(scene, [{ id: 'cpu' }], { split: 'full', ...settings }));
      });

      it(`cross the sensor and its window along each pixel's own normal, for ${scene.name}`, async () => {
        const objects = [
          { kind: 'window', material: 'Al', mu: 3000, thickness: 5e-5, onDetector: true },
          { kind: 'sensor', material: 'Si', mu: 2000, thickness: 4.5e-4 },
        ];
        const detected = (cosine) => Math.exp(-0.15 / cosine) * -Math.expm1(-0.9 / cosine);
        const expected = scene.model.map('incidenceCosine').map((cosine) => detected(cosine) / detected(1));
        const result = await cast(scene, [device], objects);
        assert.ok(worstError(result.transmission, expected, relative) < 1e-5);
        assert.equal(result.summary.shadowed, 0);
        assert.deepEqual(result, await cast(scene, [{ id: 'cpu' }], objects));
      });
    }

    it('absorb in gas along the whole ray, also backwards, and lie in the shadow only behind the beamstop', async () => {
      const position = corner.model.map('position');
      const objects = [
        { kind: 'gas', material: 'air', mu: 4 },
        { kind: 'beamstop', diameter: 0.002, distance: 0.02 },
      ];
      const { transmission, shadow, transmitted } = await cast(corner, [device], objects);
      const expected = corner.model.map('twoTheta').map((_, at) => {
        const [up, across, along] = position.subarray(3 * at, 3 * at + 3);
        assert.ok(shadow[at] ? Math.hypot(up, across) < 0.00215 : !(Math.hypot(up, across) < 0.002));
        return shadow[at] ? NaN : Math.exp(-4 * (Math.hypot(up, across, along) - 0.04));
      });
      assert.ok(worstError(transmission, expected, relative) < 1e-5);
      assert.ok(total(shadow) > 300 && Number.isNaN(transmitted[260 * 256]));
    });
  });
}
