import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { settleGeometryParts } from '../../electron/core/correct/settle-conventions.ts';
import { placementOf, twoThetaAt } from '../../electron/core/instrument/placement/placement.ts';
import { positionAt } from '../../electron/core/instrument/placement/positions.ts';
import { beyondPoni } from '../../electron/model/geometry/poni.ts';
import { fiducialJson } from '../support/cli.ts';
import { recipeOf } from '../support/geometry-trials.ts';
import { imageFile, textFile } from '../support/fixtures.ts';
import { hexrdInstrument, read, readText } from '../support/geometry-files.ts';
import { worstError } from '../support/panels.ts';
import { real, realData, scratch } from '../support/paths.ts';

describe('a detector with an image for each part', () => {
  const file = textFile('instrument.yml', stringify(hexrdInstrument));
  const shape = [200, 160];
  const { geometry } = read(file);
  const alone = (name) => read(file, undefined, name).geometry;
  /** Simulated rings. */
  function framesOf(part, name, folder = scratch()) {
    const placement = placementOf(alone(part), shape);
    const level = (at) => 10 + 500 * Math.cos(60 * twoThetaAt(placement, Math.floor(at / 160), at % 160)) ** 20;
    return imageFile('uint16', shape, level, join(folder, name));
  }
  const settled = (...files) => settleGeometryParts(recipeOf(files, geometry));

  it.for(['ff1', 'ff2'])('knows %s by its rings, and says so', async (part) => {
    const { recipe, notices } = await settled(framesOf(part, 'ceria.h5'));
    expect(recipe.geometry).toEqual(alone(part));
    expect(notices).toMatchObject([
      { severity: 'note', text: expect.stringContaining(`taken for ${part}, by their rings`) },
    ]);
  });

  it('goes by a name, with a conflict if the rings say otherwise', async () => {
    const blank = await settled(imageFile('uint16', shape, () => 3, join(scratch(), 'dark_FF2_001.h5')));
    expect([blank.recipe.geometry, blank.notices.length]).toEqual([alone('ff2'), 1]);
    const { notices } = await settled(framesOf('ff1', 'ceria_ff2.h5'));
    expect(notices[1]).toMatchObject({
      severity: 'conflict',
      text: expect.stringMatching(/named for ff2, but their rings would make them ff1/),
    });
  });

  it('warns when the geometry of one part meets frames that are named for another', async () => {
    const noticesFor = async (name) =>
      (await new Preparer().prepare(recipeOf([framesOf('ff1', name)], alone('ff1')))).notices;
    expect(await noticesFor('next_ff2.h5')).toMatchObject([
      { text: expect.stringMatching(/part ff1, .* named for ff2/) },
    ]);
    expect(await noticesFor('diff2_ff01.h5')).toEqual([]);
  });

  it('is refused where nothing tells, or the frames are of both parts in turn', async () => {
    const folder = scratch();
    for (const files of [
      [imageFile('uint16', shape, () => 3)],
      [framesOf('ff1', 'x_1.h5', folder), framesOf('ff2', 'x_2.h5', folder)],
    ]) {
      const { recipe } = await settled(...files);
      await expect(new Preparer().prepare(recipe)).rejects.toThrow(
        /2 images .* \(ff1 and ff2\).*choose one, as in .*::ff1/,
      );
    }
    expect(() => alone('ff3')).toThrow(/no image called ff3. Its images are ff1 and ff2/);
  });

  it('stacks a file for each part, by their names and not their order', async () => {
    const folder = scratch();
    const { recipe } = await settled(framesOf('ff2', 'a_ff2.h5', folder), framesOf('ff1', 'b_ff1.h5', folder));
    const prepared = await new Preparer().prepare(recipe);
    const placement = placementOf(prepared.recipe.geometry, [400, 160]);
    const first = prepared.series.header.panels.names[0].includes('ff1') ? ['ff1', 'ff2'] : ['ff2', 'ff1'];
    expect([prepared.series.frames, positionAt(placement, 150, 7), positionAt(placement, 350, 7)]).toEqual([
      1,
      ...first.map((part) => positionAt(placementOf(alone(part), shape), 150, 7)),
    ]);
  });

  it('is a plain geometry where the chosen part is one flat panel', () => {
    const pixels = { ...hexrdInstrument.detectors.ff1_0.pixels, roi: null };
    const detectors = Object.fromEntries(
      ['ff1_0', 'ff2_1'].map((name) => [name, { ...hexrdInstrument.detectors[name], pixels }]),
    );
    const one = readText('i.yml', stringify({ ...hexrdInstrument, detectors }), undefined, 'ff1').geometry;
    expect([beyondPoni(one), one.detector.panels]).toEqual([undefined, []]);
    expect(
      worstError(positionAt(placementOf(one, [100, 160]), 5, 9), positionAt(placementOf(alone('ff1'), shape), 5, 9)),
    ).toBeLessThan(1e-12);
  });

  it.skipIf(!realData)('puts the rings of the real Dexela image on the lines of CeO2', () => {
    const out = join(scratch(), 'pattern.xy');
    const [image, yml] = ['dexela-ceo2.h5', 'dexelas.yml'].map((name) => real(`more/hard-rings/${name}`));
    const flags = ['--unit', '2th_deg', '--range', '5,21', '--bins', '1600', '--split', 'none', '--device', 'cpu'];
    const { notices } = fiducialJson(['integrate', image, '--geometry', yml, ...flags, '--out', out]);
    expect(notices[0].text).toMatch(/taken for ff1, by their rings/);
    const points = readFileSync(out, 'utf8')
      .match(/^\s*\d.*/gm)
      .map((line) => line.trim().split(/\s+/).map(Number));
    for (const squares of [3, 4, 8, 11, 12, 16, 19, 20]) {
      const line = (2 * Math.asin((0.416054 * Math.sqrt(squares)) / 2 / 5.41165) * 180) / Math.PI;
      const near = points.filter(([angle]) => Math.abs(angle - line) < 0.2);
      const levels = near.map(([, level]) => level);
      const upperHalf = near.filter(([, level]) => level > (Math.min(...levels) + Math.max(...levels)) / 2);
      const [from, to] = [upperHalf[0][0], upperHalf.at(-1)[0]];
      // The rings are 16 to 27 pixels wide, and each line lies within its ring's half height.
      expect([to - from < 0.2, from < line && line < to], `${squares}: ${from} to ${to}`).toEqual([true, true]);
    }
  });
});
