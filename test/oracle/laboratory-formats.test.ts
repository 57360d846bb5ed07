import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { openSeries } from '../../electron/core/frames/series/series.ts';
import { readAll } from '../support/frames.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { classify, inputs } from '../support/series.ts';

const folder = scratch();
const open = (...names: string[]) => openSeries(inputs(...names.map((name) => join(folder, name))));
const statedIn = (name: string) =>
  Object.fromEntries(Object.entries(open(name).header).map(([key, entry]) => [key, entry?.value]));

describe.for([
  ['FITS, SPE, Oxford Diffraction, KappaCCD and FIT2D text', 'laboratory_files'],
  ['CBF files that CBFlib writes', 'cbflib_files'],
])('%s', ([, script]) => {
  it.for(python(`oracle/${script}.py`, folder))(
    '$name, alone and among packed files',
    async ({ name, dtype, shape }) => {
      const expected = readFileSync(join(folder, `${name.replace('::/', '::')}.expected`));
      const series = open(name);
      expect([series.dtype, series.frames, series.rows, series.columns, series.notices]).toEqual([dtype, ...shape, []]);
      expect(Buffer.from((await readAll(series)).buffer).equals(expected)).toBe(true);

      const [file, ...dataset] = name.split('::');
      const copies = [1, 2].map((number) => {
        writeFileSync(join(folder, `${number}-${file}.gz`), gzipSync(readFileSync(join(folder, file))));
        return [`${number}-${file}.gz`, ...dataset].join('::');
      });
      expect(Buffer.from((await readAll(open(...copies))).buffer).equals(Buffer.concat([expected, expected]))).toBe(
        true,
      );
    },
  );
});

describe('headers', () => {
  it("give a FITS camera's pixels, exposure, limits and motors", async () => {
    const { series, statistics } = await classify(join(folder, 'camera.fits'));
    expect(statedIn('camera.fits')).toMatchObject({
      exposure: 2.5,
      pixelWidth: 27e-6,
      pixelHeight: 13.5e-6,
      detector: "Andor's CCD / 2",
    });
    expect(statistics).toMatchObject({ valid: 2, error: 1, saturated: 1, max: 59_999 });
    expect(series.readValues(1)).toContainEqual({ name: 'Ring Current', values: 500.5 });
    expect(open('frames.fits').readValues(2)).toContainEqual({ name: 'exposure', unit: 's', values: [1, 4] });
  });

  it("give an SPE file's accumulated exposure, and its binned pixels from version 3 on", () => {
    expect(statedIn('uint16.spe').exposure).toBe(0.3);
    expect(statedIn('one-region.spe')).toMatchObject({
      exposure: 1.5,
      pixelWidth: 27e-6,
      pixelHeight: 54e-6,
      detector: 'PIXIS: 2048B',
      serialNumber: '0042',
    });
    expect(statedIn('two-regions.spe::/region2').pixelHeight).toBe(13.5e-6);
  });

  it("give an Oxford Diffraction frame's beam, and a KappaCCD's binned pixels and arm", () => {
    expect(statedIn('ty1.img')).toMatchObject({
      beamColumn: 20.5,
      beamRow: 30.25,
      wavelength: 0.6889e-10,
      distance: 0.055,
    });
    expect(['1.kcd', '2.kcd'].map((name) => statedIn(name).pixelWidth)).toEqual([55e-6, 110e-6]);
    expect(statedIn('1.kcd').armAngle).toBeCloseTo(Math.PI / 9, 12);
  });

  it("name a CBF's panels, and take the lowest of their overloads", () => {
    expect(open('panels-offset.cbf').header).toMatchObject({
      panels: { names: ['left', 'middle', 'right'] },
      saturation: { value: 6999 },
    });
    expect([open('quadrants.cbf').parts, open('frames.cbf').parts]).toEqual([6, undefined]);
  });
});

it.for([
  ['named.fits', /holds 2 images \(\/SCI, \/ERR\)/],
  ['named.fits::/MASK', /has no image \/MASK, only \/SCI, \/ERR/],
  ['two-regions.spe', /holds 2 images \(\/region1, \/region2\)/],
  ['tiles.fits', /tile compression.*funpack/],
  ['ty7.img', /compression TY7/],
  ['canonical.cbf', /CBF_CANONICAL.*cif2cbf/],
  ['lacking.cbf', /lacks the data of some of its panels/],
  ['unequal.cbf', /panel right is 9 × 45 int32, but the first is 19 × 45/],
])('%s is refused with its cause', ([name, cause]) => {
  expect(() => open(name)).toThrow(cause);
});
