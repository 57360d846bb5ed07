import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { formatRecipe, parseWork } from '../../electron/core/base/files/recipe-file.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { placementOf } from '../../electron/core/instrument/placement/placement.ts';
import { positionAt } from '../../electron/core/instrument/placement/positions.ts';
import { inOneArray } from '../../electron/model/geometry/parts.ts';
import { exported, geom, jungfrau, maskedBy, recipeOf } from '../support/geometry-trials.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { crystfelText, hexrdInstrument, read, readText, shiftBetween } from '../support/geometry-files.ts';
import { worstError } from '../support/panels.ts';
import { real, realData, scratch } from '../support/paths.ts';

function hdf5File(contents, file = join(scratch(), 'frames.h5')) {
  const datasets = Object.entries(contents).map(([path, [shape, data]]) => ({
    path,
    shape,
    data,
    dtype: data instanceof Float64Array ? 'float64' : 'uint16',
  }));
  native.writeHdf5({ file, datasets, attributes: [] });
  return file;
}

describe('CrystFEL files', () => {
  it('place skew panels exactly, with their units, groups, gain and bad regions', async () => {
    const { geometry } = geom();
    const placement = placementOf(geometry, [80, 30]);
    const inA1 = [-29.5 + 29.5 * 0.999 - 19.5 * 0.01, -12.25 + 29.5 * 0.012 + 19.5 * 1.001];
    expect(worstError(positionAt(placement, 39, 29), [inA1[1] * 1e-4, -inA1[0] * 1e-4, 0.08])).toBeLessThan(1e-13);
    expect(worstError(positionAt(placement, 60, 9), [-21.75e-4, -52e-4, 0.082 + 0.95e-4])).toBeLessThan(1e-13);
    expect(geometry.detector).toMatchObject({ gain: 2.5, shape: [80, 30], groups: [{ name: 'a' }, { name: 'b' }] });
    expect(geometry.beam.wavelength).toBeCloseTo(0.99187e-10, 14);
    expect(await maskedBy(geometry, [80, 30])).toEqual(
      [21, 22].flatMap((row) => [2, 3, 4].map((column) => [row, column])),
    );
  });

  it('give a default only to the panels that are first named after it', () => {
    const { geometry } = geom((text) => text.replace('b0/min_fs', 'coffset = 0.01\nb0/min_fs'));
    const placement = placementOf(geometry, [80, 30]);
    expect([0, 20, 40, 60].map((row) => Number(positionAt(placement, row, 0)[2].toFixed(4)))).toEqual([
      0.08, 0.08, 0.09, 0.082,
    ]);
  });

  it('mask by bits in a file beside them, by a rectangle of the laboratory, and by whole panels', async () => {
    const folder = scratch();
    const flags = new Uint16Array(2400).fill(1).fill(0, 0, 1).fill(5, 1, 2).fill(9, 2, 3);
    hdf5File({ '/mask': [[80, 30], flags] }, join(folder, 'mask.h5'));
    const lines = 'mask_file = mask.h5\nmask = /mask\nmask_good = 0x1\nmask_bad = 0x4\n';
    const region = 'bad_x/min_x = 11.5\nbad_x/max_x = 12.5\nbad_x/min_y = -14.5\nbad_x/max_y = -13\nb1/no_index = 1\n';
    const { geometry } = read(textFile('d.geom', lines + crystfelText.replace(/^bad_.*/gm, '') + region, folder));
    const masked = await maskedBy(geometry, [80, 30]);
    expect(parseWork(formatRecipe(recipeOf(['/frames.h5'], geometry)), 'recipe.json').recipe.geometry).toEqual(
      geometry,
    );
    expect([masked.slice(0, 5), masked.length]).toEqual([
      [
        [0, 0],
        [0, 1],
        [41, 1],
        [41, 2],
        [60, 0],
      ],
      604,
    ]);
    expect(geom((text) => lines + text).notices[0].text).toMatch(/mask.h5::\/mask is not used, since it is not there/);
  });

  it("take the distance and the energy from the frames' file, and a distance that changes as a stage", () => {
    const named = (text) => text.replace('80 mm', '/z').replace('12.5 keV', '/energy');
    const frames = (distances) => [
      {
        file: hdf5File({
          '/entry/data/data': [[2, 80, 30], new Uint16Array(4800)],
          '/z': [[2], Float64Array.from(distances)],
          '/energy': [[], Float64Array.of(12_500)],
        }),
      },
    ];
    const { geometry } = geom(named, frames([80, 80]));
    expect({ ...geometry, source: '' }).toEqual({ ...geom().geometry, source: '' });
    expect(geom(named, frames([80, 95])).geometry.pose.motions).toMatchObject([
      { kind: 'stage', value: '/z', scale: 1e-3, zero: 80, position: null },
    ]);
    expect(() => geom(named)).toThrow(/line 3: takes clen from \/z in the frames' files, but there are no frames/);
    expect(() => geom(named, [{ file: imageFile('uint16', [80, 30], () => 0) }])).toThrow(
      /image.h5 has no number there/,
    );
  });

  it('take modules along a dimension of their own as parts', () => {
    const apart = (text) =>
      text
        .replace('dim1 = ss\ndim2 = fs', 'dim2 = ss\ndim3 = fs')
        .replace(
          /^(\w+)\/min_ss = (\d+)\n\w+\/max_ss = \d+$(?<!22)/gm,
          (_, name, top) => `${name}/min_ss = 0\n${name}/max_ss = 19\n${name}/dim1 = ${top / 20}`,
        );
    const { geometry } = geom(apart);
    expect(geometry.detector.panels.map(({ part }) => part)).toEqual([0, 1, 2, 3]);
    expect(shiftBetween(inOneArray(geometry, [80, 30], 4), geom().geometry, [80, 30])).toBe(0);
    expect(() => inOneArray(geometry, [60, 30], 3)).toThrow(
      /describes 4 images of 20 × 30 pixels \(a0, a1, b0 and b1\), but the frames come in 3 files/,
    );
  });

  it.for([
    ['a1/min_ss = 20', 'a1/min_ss = 19', /panel “a0” and panel “a1” overlap in the array, from row 19/],
    ['clen = 80 mm', 'clen = 80 cm', /line 3: clen should be a number .* in m or mm, and is "80 cm"/],
    ['a0/corner_y = -12.25', 'a0/corner_y = -12,25', /line \d+: corner_y should be a number with a decimal point/],
    ['b0/ss = x', 'b0/ss = x + q', /ss should be a direction/],
    ['b0/ss = x', 'b0/ss = x +0.5y', /frame of the panel “b0”: has axes that are not at right angles/],
    ['group_b = b0,b1', 'group_b = b0,b2', /the group “b” holds "b2"/],
    ['dim1 = ss\ndim2 = fs', 'dim1 = fs\ndim2 = ss', /have to be ss and fs, in that order/],
    [/b1\/corner_y[^]*/, '', /has no corner_y for “b1”/],
  ])('are refused with %s as %s', ([from, to, reason]) =>
    expect(() => geom((text) => text.replace(from, to))).toThrow(reason),
  );

  it('are refused for frames that their panels lie outside of', async () => {
    await expect(maskedBy(geom().geometry, [70, 30])).rejects.toThrow(/80 × 30 pixels, but the frames are 70 × 30/);
  });
});

describe('a file that is no whole geometry is refused with the reason', () => {
  const half = (text) => text.slice(0, text.length / 2);
  it.for([
    ['notes.txt', 'Detector at 200 mm\n', /holds no geometry: it is not a PONI/],
    ['recipe.json', '{"version": 2}', /neither a goniometer of pyFAI's nor a DIALS/],
    ['i.yml', half(stringify(hexrdInstrument)), /is not a HEXRD instrument file that can be read .*oscillation_stage/],
    ['i.yml', 'beam: [1\ndetectors:\n', /line \d: is not YAML/],
    ['e.expt', '{"__id__": "ExperimentList", "experiment": [{', /line 1: is not JSON/],
    [
      'e.expt',
      '{"__id__": "ExperimentList", "experiment": [{}], "detector": [{"panels": [{}]}]}',
      /panels.0.fast_axis/,
    ],
    [
      'g.poni',
      poniG({ Detector: 'NexusDetector', Detector_config: '{"filename": "/gone/d.h5"}' }),
      /needs the detector file \/gone\/d.h5/,
    ],
  ])('%s: %#', ([name, text, reason]) => expect(() => readText(name, text)).toThrow(reason));

  it('in HDF5', async () => {
    expect(() => read(imageFile('uint8', [2, 2], () => 0))).toThrow(/has no NXdetector_module/);
    const { files } = await exported({ geometry: jungfrau(), shape: [512, 1024] }, 'nxmx');
    writeFileSync(files.geometry, half(readFileSync(files.geometry)));
    expect(() => read(files.geometry)).toThrow(/calibration.nxs: .*(cut short|truncated|damaged)/);
  });
});

it.skipIf(!realData)("a real master's faults are put right, and named", () => {
  const master = real('eiger-assembled/example_1_master.h5');
  const { geometry, notices } = read(master, [3262, 3108]);
  expect(notices.map(({ severity }) => severity)).toEqual(['warning', 'warning', 'warning']);
  const position = positionAt(placementOf(geometry, [3262, 3108]), 1635.18158 - 0.5, 1517.65082 - 0.5);
  expect(worstError(position, [0, 0, 0.21000875])).toBeLessThan(1e-8);
});
