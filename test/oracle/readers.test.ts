import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openSeries } from '../../electron/core/series/series.ts';
import { readAll } from '../support/frames.ts';
import { real, realData, scratch } from '../support/paths.ts';
import { ask, python } from '../support/python.ts';

describe('files written by h5py and tifffile', () => {
  const folder = scratch();
  it.for(python('oracle/layouts.py', folder))('$name', async ({ name, dtype, shape }) => {
    const series = openSeries([join(folder, name)]);
    expect([series.dtype, series.frames, series.rows, series.columns]).toEqual([dtype, ...shape]);
    expect(series.warnings).toEqual([]);
    const pixels = Buffer.from((await readAll(series)).buffer);
    expect(pixels.equals(readFileSync(join(folder, `${name}.expected`)))).toBe(true);
  });
});

describe.skipIf(!realData)('real files, against fabio and h5py', () => {
  it.for([
    ['pilatus1m-ceo2/CeO2_Pilatus1M.tif'],
    ['masks/test.mask'],
    ['masks/face.msk'],
    ['masks/face.edf.bz2'],
    ['masks/fit2d_click.msk'],
    ['masks/fit2d_click.edf.bz2'],
    ['bruker-ceo2/powCeO2_00.sfrm'],
    ['bruker-ceo2/powCeO2_01.sfrm'],
    ['adsc-agbh/AgBe_Quantum.img'],
    ['mar345-agbh/agbe_60sec_006.mar1200'],
    ['pilatus1m-agbh-edf/AgB_10s_lo_1m.edf'],
    ['dark-flat-edf/dark.edf'],
    ['dark-flat-edf/data.edf'],
    ['dark-flat-edf/flat.edf'],
    ['cbf/in16c_010001.cbf'],
    ['cbf/phi_scan_001.cbf'],
    ['formats/Cr8F8140k103.0026'],
    ['formats/F2K_Seb_Lyso0675.edf.bz2'],
    ['formats/GE_aSI_detector_image_1529.bz2'],
    ['formats/corkcont2_H_0089.mccd.bz2'],
    ['formats/example.mar2300'],
    ['formats/run2_1_00148.cbf.bz2'],
    ['pilatus2m-ceo2/ceria_50x30_740mm_000005_Pilatus2M.hdf5', '/imageseries/images'],
    ['eiger-lab6-tilt/LaB6_Normal_0042.hdf', '/entry/data/data'],
    ['eiger-lab6-tilt/LaB6_tilt5comb_0047.hdf', '/entry/data/data'],
    ['eiger-bslz4/ANSTOtest_303_data_000001.h5', '/entry/data/data'],
    ['eiger-assembled/example_1_master.h5', '/entry/data/data_000001'],
    ['lambda-nxs/testasapo1_1009_00002_m1_part00000.nxs', '/entry/instrument/detector/data'],
  ])('%s', async ([file, ...dataset]) => {
    const series = openSeries([real(file)]);
    const pixels = await readAll(series);
    const sha256 = createHash('sha256').update(pixels).digest('hex');
    expect({ dtype: series.dtype, size: pixels.length, sha256 }).toEqual(ask('digest', real(file), ...dataset));
  });

  it('reads the PILATUS header', () => {
    expect(openSeries([real('pilatus1m-ceo2/CeO2_Pilatus1M.tif')]).header).toMatchObject({
      detector: { value: 'PILATUS 1M-F' },
      pixelHeight: { value: 172e-6, unit: 'm' },
      beamRow: { value: 515.77 },
      beamColumn: { value: 498.18 },
      exposure: { value: 3, unit: 's' },
      saturation: { value: 1097223 },
    });
  });

  it("converts a NeXus header's units, and leaves out a length that has none", () => {
    const { header } = openSeries([real('lambda-nxs/testasapo1_1009_00002_m1_part00000.nxs')]);
    expect(header.pixelWidth.value).toBeCloseTo(55e-6, 12);
    expect(header.exposure.value).toBeCloseTo(0.1, 12);
    expect(header.sensorThickness).toBeUndefined();
  });

  it('says where a master disagrees with its data, and names a data file that is absent', () => {
    expect(openSeries([real('eiger-assembled')])).toMatchObject({
      frames: 2,
      warnings: [expect.stringMatching(/count of 1, but its data hold 2/)],
    });
    expect(() => openSeries([real('eiger-bslz4/example_1_master.h5')])).toThrow(/example_1_data_000001\.h5.*missing/);
  });
});
