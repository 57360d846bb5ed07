// What a receiver has to be told of the frames' values, their axes and the flat.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { native } from '../../electron/core/base/native/addon.ts';
import { readFlat } from '../../electron/core/frames/read-flat.ts';
import { newFlat } from '../../electron/model/recipe/maps.ts';
import { fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';

const poni = textFile('g.poni', poniG());
const exported = (format: string, ...args) =>
  fiducialJson(['export', ...args, '--format', format, '--out', scratch()]).files;
const ofFrames = (file: string) => [
  '--poni',
  poni,
  '--recipe',
  textFile('r.json', JSON.stringify({ version: 2, series: { files: [file] } })),
];

describe('CrystFEL', () => {
  const linesOf = (pattern: RegExp, ...args) =>
    readFileSync(exported('crystfel', ...args).geometry, 'utf8').match(pattern);
  const flags = (...args) => linesOf(/^flag_.*/gm, ...args);
  const named = (Detector: string, shape: string) => [
    '--poni',
    textFile('g.poni', poniG({ Detector, Detector_config: '{"orientation": 2}' })),
    '--shape',
    shape,
  ];

  it('has the markers flagged, by values that its 32-bit flags hold', () => {
    expect(flags(...ofFrames(imageFile('uint32', [8, 8], () => 1)))).toEqual(['flag_morethan = 2147483520']);
    expect(flags(...ofFrames(imageFile('uint16', [8, 8], () => 1)))).toEqual(['flag_morethan = 65534']);
    expect(flags(...ofFrames(imageFile('float32', [8, 8], () => -1)))).toBeNull();
  });

  it('has them flagged for a detector that is known only by its name', () => {
    expect(flags(...named('Eiger2_500k', '512,1028'))).toEqual(
      expect.arrayContaining(['flag_morethan = 2147483520', 'flag_equal = 65535']),
    );
    expect(flags(...named('Pilatus100k', '195,487'))).toEqual(['flag_lessthan = 0']);
  });

  it("has a line for each of the dataset's axes, with the channel that was read", () => {
    const file = join(scratch(), 'master.h5');
    const datasets = [{ path: '/entry/data/data', dtype: 'uint16', shape: [3, 2, 8, 8], data: new Uint16Array(384) }];
    native.writeHdf5({ file, datasets, attributes: [] });
    const axes = (...args) => linesOf(/(?<=^dim\d = ).*/gm, ...args).join(' ');
    expect(axes(...ofFrames(`${file}::channel=1`))).toBe('% 1 ss fs');
    expect(axes(...ofFrames(`${file}::channel=all`))).toBe('% % ss fs');
    expect(axes(...ofFrames(imageFile('uint16', [8, 8], () => 1)))).toBe('ss fs');
    const out = join(scratch(), 'x.h5');
    fiducialJson([
      'correct',
      `${file}::channel=1`,
      '--poni',
      poni,
      '--device',
      'cpu',
      '--out',
      out,
      '--save',
      'channel',
    ]);
    expect(axes('channel')).toBe('% 1 ss fs');
  });
});

it("NeXus has the flat as a factor, which reads back as the same divisor and is not taken for the detector's own", async () => {
  const shape: [number, number] = [195, 487];
  const source = [
    '--poni',
    textFile('g.poni', poniG({ Detector: 'Pilatus100k', Detector_config: '{}' })),
    '--shape',
    shape.join(),
  ];
  const { geometry: file } = exported(
    'nxmx',
    ...source,
    '--flat',
    imageFile('float32', shape, (at) => 0.5 + (at % 3) / 2),
  );
  const opened = native.openHdf5(file);
  expect(opened.numbers('/entry/instrument/detector/flatfield', 1e6)[0]).toBe(2);
  opened.close();
  const { values, isDetectorsOwn } = await readFlat(newFlat({ file }), shape, 'auto');
  expect([...values.subarray(0, 3), isDetectorsOwn]).toEqual([0.5, 1, expect.closeTo(1.5, 6), false]);
});
