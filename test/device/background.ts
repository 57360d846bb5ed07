// Normalised frames less a normalised background: the right mean and the right σ, with the same bits on every device.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { groupsOfFrames } from '../../electron/core/analysis/integration/groups.ts';
import { integrateGroups } from '../../electron/core/analysis/integration/stepwise.ts';
import { makeMatrix } from '../../electron/core/analysis/integration/matrix.ts';
import { listDevices } from '../../electron/core/base/devices.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { imageFile, textFile } from '../support/fixtures.ts';
import { counted, geometryG } from '../support/powder.ts';
import { recipeFrom } from '../support/series.ts';

const shape = [200, 300];
const pixels = shape[0] * shape[1];
const [signal, ground, scale, factor] = [20, 100, 0.8, 3];

function seriesOf(monitors: number[], level: number, seed: number) {
  const counts = counted(
    Float32Array.from({ length: monitors.length * pixels }, (_, at) => level * monitors[Math.floor(at / pixels)]),
    seed,
  );
  const table = textFile('monitor.csv', `i0\n${monitors.join('\n')}\n`);
  return { files: [imageFile('int32', [monitors.length, ...shape], (at) => counts[at])], table };
}
const sample = seriesOf([0.5, 1, 2, 4, 1, 3], signal + scale * ground, 1);
const empty = seriesOf([0.5, 1.5], ground, 2);
const { devices } = await listDevices();

async function integrate(device, settings) {
  const recipe = recipeFrom({
    ...{ series: { files: sample.files }, values: { table: sample.table }, geometry: geometryG },
    normalize: { enabled: true, by: ['i0'] },
    background: { enabled: true, ...empty, scale },
    absoluteScale: { enabled: true, factor },
    noise: { model: 'poisson', gain: 1 },
    integration: { bins: 100, azimuthBins: 40, solidAngle: false, ...settings },
  });
  const prepared = await new Preparer().prepare(recipe, { forPatterns: true, devices: [device] });
  const job = { prepared, matrix: await makeMatrix(prepared), devices: [device] };
  const { intensity, sigma, count } = await integrateGroups(
    job,
    groupsOfFrames([0, 1, 2, 3, 4, 5], recipe.integration.combine),
  );
  return { intensity, sigma, count };
}

for (const device of devices) {
  describe(`a background on ${device.id}: ${device.name}`, () => {
    for (const settings of [{ split: 'none' }, { split: 'full' }, { split: 'none', combine: 'all' }, { combine: 2 }]) {
      it(`leaves pulls of mean 0 and width 1, with ${JSON.stringify(settings)}`, async (test) => {
        const result = await integrate(device, settings);
        const { intensity, sigma, count } = result;
        const pulls = [...intensity].flatMap((value, bin) =>
          count[bin] > 10 ? (value - factor * signal) / sigma[bin] : [],
        );
        const mean = pulls.reduce((sum, pull) => sum + pull) / pulls.length;
        const width = Math.sqrt(pulls.reduce((sum, pull) => sum + (pull - mean) ** 2, 0) / pulls.length);
        test.diagnostic(`${pulls.length} pulls: mean ${mean.toFixed(3)}, width ${width.toFixed(3)}`);
        assert.ok(
          pulls.length > 800 && Math.abs(mean) < 0.1 && Math.abs(width - 1) < 0.06,
          `${pulls.length}: ${mean} ± ${width}`,
        );
        assert.deepEqual(
          result,
          await integrate(
            devices.find(({ id }) => id === 'cpu'),
            settings,
          ),
        );
      });
    }
  });
}
