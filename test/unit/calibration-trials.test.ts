// The long trials. FIDUCIAL_TRIALS names those to run, such as `turns,halves,wrong-calibrants,simulations`.
import { describe, expect, it } from 'vitest';
import { knownCalibrants } from '../../electron/model/recipe/calibrant.ts';
import {
  calibratePowder,
  directDistanceOf,
  halfDifferences,
  outcomesOf,
  turnDifferences,
} from '../support/calibration-trials.ts';
import { realData } from '../support/paths.ts';
import { hardPowder } from '../support/random-powders.ts';
import { readPowder, realPowders } from '../support/real-powders.ts';

const asked = (trial: string) => (process.env.FIDUCIAL_TRIALS ?? '').split(',').includes(trial);
const long = { timeout: 3_600_000 };
const powderOf = async (name: string) => ({ ...realPowders[name], ...(await readPowder(realPowders[name])) });
const all = Object.keys(realPowders);

it('solves hard simulations, and calls none good that is wrong', long, async () => {
  const seeds = [...Array(asked('simulations') ? 200 : 6).keys()].map(
    (seed) => seed + (asked('simulations') ? 4000 : 12),
  );
  const { solved, vague, refused, wrong } = await outcomesOf(hardPowder, seeds);
  if (asked('simulations')) console.log({ solved: solved.length, vague, refused, wrong });
  expect(wrong).toEqual([]);
  const failed = `vague: ${vague}; refused: ${refused}`;
  // The short sample has one image of each kind.
  if (asked('simulations')) expect(solved.length + vague.length, failed).toBeGreaterThanOrEqual(0.95 * seeds.length);
  else expect(refused).toEqual([]);
});

it('allows for a doublet that only the outer rings resolve', long, async () => {
  const { refused, wrong } = await outcomesOf(hardPowder, [1190, 3068]);
  expect([...refused, ...wrong]).toEqual([]);
});

describe.skipIf(!realData)('a real image', () => {
  it.each(all)('%s is solved, or rightly refused', long, async (name) => {
    const powder = await powderOf(name);
    const fitted = await calibratePowder(powder);
    if (powder.direct === null) expect(fitted).toBeUndefined();
    else expect(Math.abs(directDistanceOf(fitted, powder.shape) / powder.direct - 1)).toBeLessThan(0.01);
  });

  it.each([
    ['dexelaTooSoft', 'LaB6'],
    ['oneRing', 'Au'],
  ])('%s is refused as %s, whose lines some of its rings have by chance', long, async (name, calibrant) => {
    expect(await calibratePowder({ ...(await powderOf(name)), calibrant })).toBeUndefined();
  });

  it.runIf(asked('turns')).each(all)('%s has one outcome in all eight flips and turns', long, async (name) => {
    expect(Math.max(...(await turnDifferences(await powderOf(name))))).toBeLessThan(1);
  });

  it.runIf(asked('wrong-calibrants')).each(all)('%s is refused under a wrong calibrant', long, async (name) => {
    const powder = await powderOf(name);
    const faceCentred = ['CeO2', 'Ni', 'Au', 'NaCl'];
    const isTwin = (other) =>
      other === powder.calibrant || [other, powder.calibrant].every((each) => faceCentred.includes(each));
    const accepted = [];
    for (const calibrant of Object.keys(knownCalibrants).filter(
      (other) => !isTwin(other) && other !== powder.alsoHolds,
    ))
      if (await calibratePowder({ ...powder, calibrant })) accepted.push(calibrant);
    expect(accepted).toEqual([]);
  });

  it.runIf(asked('halves'))('has halves that agree within their error bars', long, async () => {
    const differences = [];
    for (const name of all) {
      const powder = await powderOf(name);
      const whole = await calibratePowder(powder);
      if (!(whole?.fit.rings.length >= 5)) continue;
      const own = await halfDifferences(powder, whole);
      console.log(name, own);
      differences.push(...Object.values(own).flat());
    }
    expect(Math.max(...differences.map(Math.abs))).toBeLessThan(4);
    expect(Math.abs(Math.hypot(...differences) / Math.sqrt(differences.length) - 1)).toBeLessThan(0.5);
  });
});
