import { readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseInput } from '../../electron/core/base/files/inputs.ts';
import { readJson, readText } from '../../electron/core/base/files/text.ts';
import { arrayTypes } from '../../electron/core/base/native/file-types.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { runNative } from '../../electron/core/base/native/run-native.ts';
import { catchUp } from '../../electron/core/frames/series/follow.ts';
import {
  isChecked,
  missingFramesOf,
  openSeries,
  readLike,
  selectFrames,
} from '../../electron/core/frames/series/series.ts';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { imageFile, textFile } from '../support/fixtures.ts';
import { formatInput } from '../../electron/model/input.ts';
import { sentenceOf } from '../../electron/model/notice.ts';
import { readAll } from '../support/frames.ts';
import { scratch } from '../support/paths.ts';
import { classify, edfOf, firstPixels, rawInput, inputs } from '../support/series.ts';

describe('markers are classified before any conversion', () => {
  it.for([
    ['uint32', [4294967295, 4294967294], { error: 2 }],
    ['int32', [-1, -2], { error: 2 }],
    ['int64', [-(2n ** 63n), 2n ** 63n - 1n], { error: 1, saturated: 1 }],
    ['float64', [NaN, Infinity], { error: 1, saturated: 1 }],
  ])('%s', async ([dtype, markers, classes]) => {
    const pixels = new arrayTypes[dtype](16).fill(dtype === 'int64' ? 10n : 10);
    pixels.set(markers, 5);
    const { statistics } = await classify(rawInput(pixels, dtype, [4, 4]));
    expect({ ...statistics, sum: Number(statistics.sum) }).toMatchObject({ valid: 14, sum: 140, max: 10, ...classes });
  });

  it.for([
    ['shifted', -128, 126],
    ['centred', -0.5, Math.fround(254 / 255 - 0.5)],
  ])('also in a component that is %s', async ([levels, min, max]) => {
    const input = `${rawInput(Uint8Array.of(0, 7, 8, 254, 255), 'uint8', [1, 5])},levels=${levels}`;
    const { statistics } = await classify(input, { dummy: { enabled: true, value: 7, delta: 0 } });
    expect(statistics).toMatchObject({ valid: 3, error: 1, saturated: 1, min, max });
  });
});

describe('the choice of detector', () => {
  const eiger2 = rawInput(new Uint8Array(2162 * 2068).fill(1), 'uint8', [2162, 2068]);

  it('is refused where the generation is wrong, and the right one is offered', async () => {
    const { status, stderr } = fiducial(['info', eiger2, '--detector', 'Eiger 4M']);
    expect(status).toBe(2);
    expect(stderr).toMatch(/2162 × 2068.*EIGER 4M has 2167 × 2070.*EIGER2 4M/);
    const { statistics, series } = await classify(eiger2, {}, 'eiger2_4m');
    expect([statistics.valid, series.header.pixelWidth.value]).toEqual([8 * 512 * 1028, 75e-6]);
  });

  it('may be a custom one, whose modules have to add up', () => {
    const [file] = rawInput(new Uint8Array(7 * 10).fill(1), 'uint8', [7, 10]).split('::');
    const args = [file, '--raw-shape', '7,10', '--raw-dtype', 'uint8', '--modules', '3,4', '--module-gaps'];
    const out = join(scratch(), 'out.h5');
    expect(fiducialJson(['correct', ...args, '1,2', '--device', 'cpu', '--out', out]).frames[0].valid).toBe(48);
    expect(fiducial(['info', ...args, '1,1']).stderr).toMatch(/do not add up to its 7 × 10/);
  });
});

describe('a folder of many files', () => {
  function folderOf(count: number) {
    const folder = join(scratch());
    const path = (number: number) => join(folder, `кадр ${number}.edf`);
    for (let number = 0; number < count; number++) writeFileSync(path(number), edfOf([number % 251, 0]));
    return { folder, path, open: () => openSeries(inputs(folder), 'series', { lazily: true }) };
  }

  it('is read in numeric order with few files open', async () => {
    const series = folderOf(1500).open();
    const before = readdirSync('/proc/self/fd').length;
    let most = 0;
    const watch = setInterval(() => (most = Math.max(most, readdirSync('/proc/self/fd').length)), 1);
    const into = new Uint8Array(3000);
    await runNative(native.readFrames, { plan: selectFrames(series, null).plan, into });
    clearInterval(watch);
    expect([...into.filter((_, i) => i % 2 === 0)]).toEqual(Array.from({ length: 1500 }, (_, i) => i % 251));
    expect(most).toBeLessThan(before + 2 * native.threadCount + 8);
  });

  it('opens at once, and refuses a file of another shape before any job', () => {
    const { path, open } = folderOf(100);
    writeFileSync(path(70), edfOf([1, 2, 3]));
    const series = open();
    expect([series.frames, isChecked(series)]).toEqual([100, false]);
    expect(() => selectFrames(series, { start: 80, end: 81 })).toThrow(/кадр 70\.edf: is 1 × 3 uint8/);
  });

  it('counts the frames of a file that holds more than the others', async () => {
    const { path, open } = folderOf(100);
    writeFileSync(path(1), Buffer.concat([edfOf([200, 0]), edfOf([201, 0])]));
    const series = open();
    expect((await firstPixels(series)).slice(0, 4)).toEqual([0, 200, 201, 2]);
    expect(series.frames).toBe(101);
  });

  it('warns of a dark among its frames', () => {
    const { folder, open } = folderOf(3);
    writeFileSync(join(folder, 'dark.edf'), edfOf([0, 0]));
    expect(open().notices.map(sentenceOf)).toEqual([
      expect.stringMatching(/2 kinds of name \(dark\.edf, кадр 0\.edf\)/),
    ]);
  });

  it('gives the same series when its files are named one by one, in any order', async () => {
    const { path } = folderOf(100);
    const series = openSeries(inputs(...Array.from({ length: 100 }, (_, i) => path((i * 37) % 100))));
    expect(await firstPixels(series)).toEqual([...Array(100).keys()]);
    expect([series.name, series.notices]).toEqual(['кадр 0.edf and 99 more', []]);
  });

  it('is listed in the order of its bytes, however long its names agree', () => {
    const folder = scratch();
    const names = ['a', 'a_000000001', 'a_000000002', 'a_00000001', 'a_1', 'az', 'aé', 'aк'];
    for (const name of names.toReversed()) writeFileSync(join(folder, name), '');
    expect(native.listFolder(`${folder}/`)).toBe(names.map((name) => `${folder}/${name}\0`).join(''));
    expect(native.listFolder(`${scratch()}/`)).toBe('');
  });

  it('keeps numeric order, a file named twice and the refusal of an absent one, when names come sorted', async () => {
    const { path } = folderOf(13);
    const read = (...numbers: number[]) => firstPixels(openSeries(inputs(...numbers.map(path))));
    expect(await read(10, 11, 12)).toEqual([10, 11, 12]);
    expect(await read(1, 10, 2)).toEqual([1, 2, 10]);
    expect(await read(10, 10, 11)).toEqual([10, 10, 11]);
    expect(() => read(11, 12, 13)).toThrow(/кадр 13\.edf: cannot be read \(no such file/);
  });

  it('names a number that is absent, and grows by whole files only', () => {
    const { folder, path, open } = folderOf(9);
    rmSync(path(4));
    const series = open();
    expect(series.notices.map(sentenceOf)).toEqual([expect.stringMatching(/кадр 4\.edf: is absent/)]);
    writeFileSync(path(9), edfOf([9, 0]));
    writeFileSync(path(10), edfOf([10, 0]).subarray(0, 513));
    catchUp(series, inputs(folder));
    expect(series.frames).toBe(9);
  });
});

describe('slsDetector files', () => {
  /** Two ports side by side, whose pixels hold 100 times the frame, 10 times the column, and the row. */
  function acquisition(detector: string, packetsOf: (frame: number, port: number) => number = () => 4) {
    const folder = scratch();
    const data = (port: number, file: number) => join(folder, `run_d${port}_f${file}_3.raw`);
    const frameOf = (frame: number, port: number) => {
      const header = Buffer.alloc(112);
      header.writeUInt32LE(frame + 1, 0);
      header.writeUInt32LE(packetsOf(frame, port), 12);
      header.writeUInt16LE(1 - port, 36);
      const pixels = Uint16Array.from([0, 0, 1, 1], (row) => 100 * frame + 10 * (1 - port) + row);
      return Buffer.concat([header, Buffer.from(pixels.buffer)]);
    };
    for (const port of [0, 1]) {
      [[0, 1], [2, 3], [4]].forEach((frames, file) => {
        writeFileSync(data(port, file), Buffer.concat(frames.map((frame) => frameOf(frame, port))));
      });
    }
    const keys = { 'Detector Type': detector, Geometry: { x: 2, y: 1 }, Pixels: { x: 2, y: 2 }, 'Image Size': 8 };
    const text = JSON.stringify({ ...keys, 'Max Frames Per File': 2, 'Frames in File': 5, 'Exposure Time': '2,5ms' });
    return { folder, data, master: textFile('run_master_3.json', `\ufeff${text}`, folder) };
  }

  it('are assembled by the places in their headers, from a master, a folder or the data files', async () => {
    const { master, folder, data } = acquisition('Moench');
    for (const files of [[master], [folder], [0, 1].flatMap((port) => [0, 1, 2].map((file) => data(port, file)))]) {
      const series = openSeries(inputs(...files));
      expect([...(await readAll(series))].slice(32)).toEqual([400, 400, 410, 410, 401, 401, 411, 411]);
      expect([series.frames, series.header.exposure.value]).toEqual([5, 0.0025]);
    }
    expect((await readAll(openSeries(inputs(acquisition('Eiger').master))))[0]).toBe(1);
  });

  it.for(['Jungfrau', 'Eiger'])('of whole %s modules keep every pixel in its place', async (detector) => {
    const [rows, columns, folder] = [512, 1024, scratch()];
    const valueAt = (port: number, i: number) => (i * 31 + port) % 65521;
    for (const port of [0, 1, 2, 3]) {
      const header = Buffer.alloc(112);
      header.writeUInt32LE(128, 12);
      header.writeUInt16LE(port % 2, 34);
      header.writeUInt16LE(port >> 1, 36);
      const pixels = Buffer.from(new Uint16Array(rows * columns).map((_, i) => valueAt(port, i)).buffer);
      writeFileSync(join(folder, `run_d${port}_f0_0.raw`), Buffer.concat([header, pixels]));
    }
    const keys = { 'Detector Type': detector, Geometry: { x: 2, y: 2 }, Pixels: { x: columns, y: rows } };
    textFile('run_master_0.json', JSON.stringify({ ...keys, 'Max Frames Per File': 0, 'Frames in File': 1 }), folder);
    const wrong = (await readAll(openSeries(inputs(folder)))).findIndex((value, i) => {
      const [row, column] = [Math.floor(i / (2 * columns)), i % (2 * columns)];
      const stored = detector === 'Eiger' && row < rows ? rows - 1 - row : row % rows;
      return (
        value !== valueAt(Number(row >= rows) + 2 * Number(column >= columns), stored * columns + (column % columns))
      );
    });
    expect(wrong).toBe(-1);
  });

  it('of an EIGER at 12 bits have two pixels in three bytes, and saturate at 4095', async () => {
    const folder = scratch();
    const rows = [
      [0x21, 0x43, 0x65, 0xff, 0x0f, 0x00],
      [0x01, 0x20, 0x00, 0x03, 0x40, 0x00],
    ];
    const frame = Buffer.concat([Buffer.alloc(112), Buffer.from(rows.flat())]);
    writeFileSync(join(folder, 'run_d0_f0_0.raw'), Buffer.concat([frame, frame]));
    const keys = { 'Detector Type': 'Eiger', Geometry: { x: 1, y: 1 }, Pixels: { x: 4, y: 2 }, 'Dynamic Range': 12 };
    const counts = { 'Image Size in bytes': 12, 'Max Frames Per File': 0, 'Frames in File': 2 };
    const { series, statistics } = await classify(
      textFile('run_master_0.json', JSON.stringify({ ...keys, ...counts }), folder),
    );
    expect([...(await readAll(series))].slice(8)).toEqual([1, 2, 3, 4, 0x321, 0x654, 4095, 0]);
    expect(statistics).toMatchObject({ valid: 7, saturated: 1 });
  });

  it('lose the frames of an absent file and those with lost packets, and are refused when cut short', () => {
    const { master, data } = acquisition('Moench', (frame, port) => (frame === 1 && port === 1 ? 3 : 4));
    rmSync(data(1, 1));
    const series = openSeries(inputs(master));
    expect(missingFramesOf(series)).toEqual([1, 2, 3]);
    expect(series.notices.map(sentenceOf).join()).toMatch(
      /run_d1_f0_3\.raw: packets were lost.*run_d1_f1_3\.raw.*missing/,
    );
    truncateSync(data(0, 2), 115);
    expect(() => openSeries(inputs(master))).toThrow(/run_d0_f2_3\.raw: is cut short/);
  });
});

describe('inputs', () => {
  it.for(['a/b', './a/b', 'a//b', 'a/b/', 'a/b/.', 'a/c/../b', 'a/b/c/..', '/x/a/./b'])('are tidy: %s', (text) => {
    expect(parseInput(text, '/x')).toEqual({ file: '/x/a/b' });
  });

  it('that are headerless must fill their file, and name what they lack', () => {
    const [file] = rawInput(new Uint8Array(12), 'uint8', [3, 4]).split('::');
    expect(() => openSeries(inputs(`${file}::shape=5x1,dtype=uint16`))).toThrow(
      /12 bytes are no whole number of 5 × 1/,
    );
    expect(() => openSeries(inputs(`${file}::shape=3x4`))).toThrow(/both a shape and a type/);
    expect(() => openSeries(inputs(`${file}::shape=3x4,dtype=int7`))).toThrow(/dtype: Invalid option/);
    expect(() => openSeries(inputs(`${file}::shape=99999x99999,dtype=int8`))).toThrow(/limit/);
  });

  it("of a dark take the series' component and levels, and those of a flat keep their zero", () => {
    const [input, dark, flat] = inputs('/a.png::component=red,levels=shifted', '/d.h5::/x', '/f.png::component=blue');
    expect(formatInput(readLike({ input }, dark, 'dark'))).toBe('/d.h5::/x::component=red,levels=shifted');
    expect(formatInput(readLike({ input }, flat, 'flat'))).toBe('/f.png::component=blue');
  });

  it("of a mask named like Dioptas's are flipped, unless that is switched off", () => {
    const mask = imageFile('uint8', [2, 1], [1, 0], join(scratch(), 'a.mask'));
    const args = [
      'correct',
      rawInput(Uint8Array.of(3, 4), 'uint8', [2, 1]),
      '--mask',
      mask,
      '--device',
      'cpu',
      '--out',
    ];
    const run = (...more) => fiducialJson([...args, join(scratch(), 'out.h5'), ...more]);
    expect(run()).toMatchObject({ frames: [{ max: 3 }], warnings: [] });
    expect(run('--no-mask-flip-rows')).toMatchObject({ frames: [{ max: 4 }], warnings: [] });
  });

  it('of text are read as Windows and old Macs save them', () => {
    const utf16 = Buffer.from('\ufeffÅ\r\nb\rc', 'utf16le');
    for (const bytes of [utf16, Buffer.from(utf16).swap16(), Buffer.from('\ufeffÅ\r\nb\rc')]) {
      expect(readText(textFile('a.txt', bytes), 'text')).toBe('Å\nb\nc');
    }
  });

  it('of text keep their other characters where a byte is not UTF-8, and are refused if binary', () => {
    expect(readText(textFile('a.txt', Buffer.from('# \xc5\n1.5', 'latin1')), 'text')).toBe('# \ufffd\n1.5');
    for (const bytes of [Buffer.from('1.5', 'utf16le'), Buffer.from('II*\0')]) {
      expect(() => readText(textFile('a.txt', bytes), 'a spline')).toThrow(/a\.txt: is not UTF-8 text, as a spline/);
    }
  });

  it.for([
    ['{\n"a": 1,\n"b": 0,5\n}', /line 3.*decimal point/],
    ['{\r\n"a": True,\r\n"b": 2}', /line 2.*True/],
    ['{\n"a": [1,\n2', /line 3/],
    ['{\n"a": 1,\n}', /line 3.*"}"/],
    ['{\n// dark\n"a": 1}', /line 2.*dark/],
    ['{\n"a": "C:\\data",\n"b": 2}', /line 2.*C:/],
    ['{"a": 1}\n{"a": 2}', /line 2/],
    ['', /line 1/],
    ['['.repeat(100_000), /line 1: is not JSON/],
  ])('of malformed JSON have their line named', ([text, message]) => {
    expect(() => readJson(textFile('a.json', text), 'a recipe')).toThrow(message);
  });
});
