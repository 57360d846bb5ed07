import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { composeMask, flattenMask } from '../../electron/core/correct/painting/compose.ts';
import { cornersOutsideDisc } from '../../electron/core/frames/formats/mar345.ts';
import { openSeries } from '../../electron/core/frames/series/series.ts';
import { catalogue } from '../../electron/core/instrument/catalogue/catalogue.ts';
import { gapRectangles } from '../../electron/core/instrument/catalogue/gaps.ts';
import { sentenceOf } from '../../electron/model/notice.ts';
import { readAll } from '../support/frames.ts';
import { real, realData, scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { classify, inputs } from '../support/series.ts';
import singleSensors from '../../resources/single-sensor-detectors.json' with { type: 'json' };

const sha256Of = (pixels) => createHash('sha256').update(pixels).digest('hex');
const valuesOf = (header) => Object.fromEntries(Object.entries(header).map(([name, entry]) => [name, entry?.value]));

describe('files written by h5py and tifffile', () => {
  const folder = scratch();
  it.for(python('oracle/layouts.py', folder))('$name', async ({ name, dtype, shape }) => {
    const series = openSeries(inputs(join(folder, name)));
    expect([series.dtype, series.frames, series.rows, series.columns]).toEqual([dtype, ...shape]);
    expect(series.notices.map(sentenceOf)).toEqual([]);
    const pixels = Buffer.from((await readAll(series)).buffer);
    expect(pixels.equals(readFileSync(join(folder, `${name}.expected`)))).toBe(true);
  });
});

describe("files in the detectors' formats, against fabio", () => {
  const folder = scratch();
  it.for(python('oracle/detector_files.py', folder))('$name', async ({ name, expected, dtype, shape }) => {
    const series = openSeries(inputs(join(folder, name)));
    expect([series.dtype, series.frames, series.rows, series.columns, series.notices.map(sentenceOf)]).toEqual([
      dtype,
      ...shape,
      [],
    ]);
    expect(Buffer.from((await readAll(series)).buffer).equals(readFileSync(join(folder, expected)))).toBe(true);
  });

  it("reads EDF's geometry and dummy, and a CIF loop's wavelength", async () => {
    const { series, statistics } = await classify(join(folder, 'saxs.edf'));
    expect(valuesOf(series.header)).toMatchObject({
      pixelWidth: 1e-4,
      pixelHeight: 2e-4,
      wavelength: 1e-10,
      distance: 1.5,
      beamColumn: 20.5,
    });
    expect(statistics).toMatchObject({ valid: 2, error: 2 });
    expect(openSeries(inputs(join(folder, 'plain.cbf'))).header.wavelength.value).toBe(0.98e-10);
  });

  it('gives one type to Bruker frames that were stored in different widths', () => {
    expect(openSeries(inputs(join(folder, '86-200.0001'), join(folder, '86-60000.0001'))).dtype).toBe('uint32');
  });
});

describe('the catalogue, against pyFAI', () => {
  it("has its single sensors' sizes, its Lambda and JUNGFRAU gaps, and its mar345 disc", async () => {
    const sensors = singleSensors.flatMap(({ models }) => models).filter(({ pyfaiName }) => pyfaiName);
    const modular = catalogue.filter(
      ({ family, pyfaiNames }) => !/EIGER|PILATUS/.test(family) && pyfaiNames.length > 0,
    );
    const theirs = python(
      'oracle/pyfai_detectors.py',
      ...sensors.map(({ pyfaiName }) => pyfaiName),
      ...modular.map(({ pyfaiNames }) => pyfaiNames[0]),
    );
    for (const { pyfaiName, shape, pixelSize } of sensors)
      expect(theirs[pyfaiName]).toMatchObject({ shape, pixelSize });
    for (const model of modular) {
      const mask = composeMask(model.shape, [{ layer: 'gaps', shapes: gapRectangles(model) }]);
      expect(theirs[model.pyfaiNames[0]]).toEqual({
        shape: model.shape,
        pixelSize: model.pixelSize,
        mask: sha256Of(flattenMask(mask)),
      });
    }
    expect(sha256Of(cornersOutsideDisc(3450).stretches[0].source.frames)).toBe(theirs.Mar345.mask);
  });
});

describe.skipIf(!realData)('real files, against fabio and h5py', () => {
  it.for(realData ? python('oracle/real_digests.py', realData) : [])('$input', async ({ input, ...expected }) => {
    const series = openSeries(inputs(input));
    const pixels = await readAll(series);
    expect({ dtype: series.dtype, size: pixels.length, sha256: sha256Of(pixels) }).toEqual(expected);
  });

  it.for([
    [
      'bruker-ceo2/powCeO2_00.sfrm',
      { wavelength: 0.71073e-10, distance: 0.09910014, beamRow: 516.3337, pixelWidth: 135.3e-6 },
    ],
    ['adsc-agbh/AgBe_Quantum.img', { wavelength: 1.6083e-10, distance: 0.8, pixelWidth: 70.7e-6, exposure: 5 }],
    ['formats/example.mar2300', { wavelength: 1.08e-10, distance: 0.24, pixelWidth: 150e-6, beamRow: 1150 }],
    ['formats/corkcont2_H_0089.mccd.bz2', { wavelength: 1.03318e-10, pixelWidth: 79.092e-6, beamColumn: 1043.089 }],
    [
      'more/formats/b191_1_9_1.img',
      {
        wavelength: 0.71073e-10,
        distance: 0.04982849,
        pixelWidth: 119.8495e-6,
        exposure: 30,
        armAngle: -Math.PI / 9,
        saturation: 180000,
      },
    ],
    ['more/formats/i01f0001.kcd', { wavelength: 0.71073e-10, distance: 0.04, pixelWidth: 110e-6, exposure: 10 }],
    ['more/formats/CeO2_PI_CCD_Mo.SPE', { exposure: 900 }],
    ['more/formats/Ade_1Close_28639-00002.fits', { exposure: 2 }],
    ['cbf/in16c_010001.cbf', { wavelength: 1.542e-10, distance: 0.04, beamRow: 308, sensorThickness: 320e-6 }],
    ['eiger-lab6-tilt/LaB6_Normal_0042.hdf', { wavelength: 0.590401e-10, pixelWidth: 75e-6, distance: 0.4142864 }],
    ['pilatus1m-agbh-edf/AgB_10s_lo_1m.edf', { pixelWidth: 172e-6, exposure: 10 }],
  ])('reads the header of %s', ([file, expected]) => {
    const { header } = openSeries(inputs(real(file)));
    for (const [name, value] of Object.entries(expected)) expect(header[name]?.value / value, name).toBeCloseTo(1, 5);
  });

  it('reads the PILATUS header', () => {
    expect(openSeries(inputs(real('pilatus1m-ceo2/CeO2_Pilatus1M.tif'))).header).toMatchObject({
      detector: { value: 'PILATUS 1M-F' },
      pixelHeight: { value: 172e-6, unit: 'm' },
      beamRow: { value: 515.77 },
      beamColumn: { value: 498.18 },
      exposure: { value: 3, unit: 's' },
      saturation: { value: 1097223 },
    });
  });

  it("converts a NeXus header's units, and leaves out a length that has none", () => {
    const { header } = openSeries(inputs(real('lambda-nxs/testasapo1_1009_00002_m1_part00000.nxs')));
    expect(header.pixelWidth.value).toBeCloseTo(55e-6, 12);
    expect(header.exposure.value).toBeCloseTo(0.1, 12);
    expect(header.sensorThickness).toBeUndefined();
  });

  it('says where a master disagrees with its data, and names a data file that is absent', () => {
    expect(openSeries(inputs(real('eiger-assembled')))).toMatchObject({
      frames: 2,
      notices: [{ code: 'frame-count', text: expect.stringMatching(/count of 1, but its data hold 2/) }],
    });
    expect(() => openSeries(inputs(real('eiger-bslz4/example_1_master.h5')))).toThrow(
      /example_1_data_000001\.h5.*missing/,
    );
  });
});
