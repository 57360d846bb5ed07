import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fiducialJson } from '../support/cli.ts';
import { imageFile, shapeG } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { counted, geometryG, powderMeans, seededRandom } from '../support/powder.ts';
import { ask } from '../support/python.ts';

function session() {
  const env = { FIDUCIAL_HOME: scratch() };
  return (...args) => fiducialJson([...args, '--device', 'cpu'], { env });
}
const newFile = (name) => join(scratch(), name);

describe('a rerun', () => {
  it('derives the maps again from their series, and keeps the stored ones once that is gone', () => {
    const json = session();
    const noisy = (level, hot, file?) => {
      const { normal } = seededRandom(level);
      return imageFile(
        'uint16',
        [12, 24, 32],
        (i) => Math.round(level + 3 * normal()) + (hot.includes(i % 768) ? 400 : 0),
        file,
      );
    };
    const [darks, flats, out] = [noisy(100, [70]), noisy(1000, [70]), newFile('maps.h5')];
    json('maps', '--darks', darks, '--flats', flats, '--out', out, '--save', 'maps');
    rmSync(out);
    expect(json('runs', 'rerun', 'maps').same).toBe(true);

    noisy(100, [70, 200], darks);
    noisy(1000, [70, 200], flats);
    expect(json('runs', 'rerun', 'maps').comparison.pixels).toMatchObject({
      newlyBad: { first: [[6, 8]] },
      recovered: { count: 0 },
    });

    rmSync(flats);
    const { comparison, warnings, same, differences } = json('runs', 'rerun', 'maps');
    expect(comparison.maps).toMatchObject([
      { name: 'dark', differing: 0 },
      { name: 'flat', differing: 0 },
    ]);
    expect(warnings).toContainEqual(expect.stringMatching(/The maps were not made again/));
    expect([same, differences]).toEqual([
      false,
      expect.arrayContaining([expect.stringMatching(/The maps were not made again/)]),
    ]);
  });

  it("fits a calibrant's rings again, but keeps that geometry for a sample's frames", () => {
    const json = session();
    const counts = counted(powderMeans(geometryG, shapeG), 1);
    const rings = imageFile('uint16', shapeG, (i) => counts[i]);
    const clues = ['--calibrant', 'LaB6', '--wavelength', '0.5', '--pixel-size', '200'];
    json('calibrate', rings, ...clues, '--out', newFile('g.poni'), '--save', 'rings');
    const [recipe, out, again] = [newFile('recipe.json'), newFile('pattern.h5'), newFile('again.h5')];
    json('runs', 'reopen', 'rings', '--out', recipe);
    const sample = imageFile('uint16', shapeG, (i) => i % 50);
    json('integrate', sample, '--recipe', recipe, '--bins', '20', '--unit', 'q_A^-1', '--out', out, '--save', 'sample');
    expect(json('runs', 'rerun', 'sample')).toMatchObject({
      same: true,
      warnings: [expect.stringMatching(/not fitted again/)],
    });
    json('runs', 'rerun', 'sample', '--out', again);
    expect(ask('datasets', again)).toEqual(ask('datasets', out));

    const moved = counted(powderMeans({ ...geometryG, distance: 0.1002 }, shapeG), 2);
    imageFile('uint16', shapeG, (i) => moved[i], rings);
    const [distance, poni1] = json('runs', 'rerun', 'rings').comparison.figures;
    expect(distance.difference).toBeCloseTo(0.0002, 4);
    expect(distance.sigmas).toBeGreaterThan(10);
    expect(Math.abs(poni1.sigmas)).toBeLessThan(5);
  });
});
