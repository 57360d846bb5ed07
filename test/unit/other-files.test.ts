import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { native } from '../../electron/core/base/native/addon.ts';
import { openSeries } from '../../electron/core/frames/series/series.ts';
import { stampOf } from '../../electron/core/frames/stamps.ts';
import { wholeFile } from '../../electron/model/input.ts';
import { command } from '../support/cli.ts';
import { readAll } from '../support/frames.ts';
import { scratch } from '../support/paths.ts';
import { edfOf, firstPixels, inputs } from '../support/series.ts';

function fileOf(name: string, content: string | Buffer, folder = scratch()) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

describe('a FIT2D spreadsheet', () => {
  const clean = '  3  2 Start pixel = (  1  1 )\n 1.50000E+00 -2.00000E-01 3\n +4 5 6.0E+02\n';
  const read = async (content: string | Buffer, name = 'image.txt') => [
    ...(await readAll(openSeries(inputs(fileOf(name, content))))),
  ];

  it.for([
    ['as FIT2D writes it', clean],
    ['with Windows line ends and a byte-order mark', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['with old Mac line ends and no last one', clean.replaceAll('\n', '\r').trimEnd()],
    ['in UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
    ['in big-endian UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le').swap16()],
    ['in lower case, with blank lines and a comment', `# 9 9\n\n${clean.toLowerCase().replaceAll('\n', '\n\n')}`],
    ['with commas between its numbers', clean.replace(/(\S) +/g, '$1,')],
    ['with semicolons and decimal commas', clean.replace(/(\S) +/g, '$1;').replaceAll('.', ',')],
    ['with a row that goes on in the next line', clean.replace(' 3\n', '\n3\n')],
  ])('is read %s', async ([, content]) => {
    expect(await read(content)).toEqual([1.5, Math.fround(-0.2), 3, 4, 5, 600]);
  });

  it("needs FIT2D's words or its ending, so that other tables are no frames", async () => {
    expect(await read('2 1\n7 8\n', 'image.SPR')).toEqual([7, 8]);
    await expect(read('2 1\n7 8\n')).rejects.toThrow(/no format that Fiducial knows/);
  });

  it.for([
    [clean.replace('+4', 'four'), /line 3 has "four", which is not a number/],
    [clean.replace(' 3\n', '\n'), /line 3 goes on after a row of 3 numbers/],
    [clean.replace('3  2', '2  3'), /line 2 goes on after a row of 2 numbers/],
    [clean.replace(' 6.0E+02', ''), /has 5 of the 6 numbers/],
    [`${clean}7 8 9\n`, /line 4 goes on after the last pixel/],
  ])('is refused where its numbers do not fit (%#)', async ([content, cause]) => {
    await expect(read(content)).rejects.toThrow(cause);
  });
});

describe('a format that is known but not read', () => {
  const starting = (start: string) => Buffer.from(start.padEnd(600, '\x07'), 'latin1');
  const jpeg = starting('\xff\xd8\xff\xe0\0\x10JFIF\0');

  it.for([
    [starting('\x0e\x03\x13\x01'), /is an HDF4 file.*h4toh5/],
    [starting('\0\0\0\x03\0\0\x02\x40\0\0\0\x01\x01\0'), /is a Gatan DM3 file.*fabio-convert/],
    [starting('\0\0\0\x04\0\0\0\0\0\0\x02\x40\0\0\0\x01\x01\0'), /is a Gatan DM4 file.*TIFF/],
    [jpeg, /is a JPEG picture.*changed the counts/],
    [starting('CDF\x01'), /is a netCDF-3 file.*nccopy/],
    [starting('PK\x03\x04'), /is a ZIP archive.*unzip/],
  ])('is refused by its name, alone and in a folder (%#)', ([content, cause]) => {
    const folder = scratch();
    expect(() => openSeries(inputs(fileOf('frame.dat', content, folder)))).toThrow(cause);
    expect(() => openSeries(inputs(folder))).toThrow(cause);
  });

  it('is passed over beside frames, and may still be read as headerless pixels', () => {
    const folder = scratch();
    const preview = fileOf('preview.jpg', jpeg, folder);
    fileOf('frame.edf', edfOf([1]), folder);
    expect(openSeries(inputs(folder)).frames).toBe(1);
    expect(openSeries(inputs(`${preview}::shape=20x30,dtype=uint8`)).rows).toBe(20);
  });
});

describe('a name in Latin-1', () => {
  const inLatin1 = (folder: string, name: string) =>
    Buffer.concat([Buffer.from(folder), Buffer.from(`/${name}`, 'latin1')]);
  const top = join(scratch(), 'ünï');
  mkdirSync(inLatin1(top, 'données'), { recursive: true });
  for (const number of [9, 10]) writeFileSync(inLatin1(top, `données/5µm_${number}.edf`), edfOf([number]));

  it('is read in a folder, in numeric order, and keeps its letters', async () => {
    const series = openSeries(inputs(join(top, 'données')));
    expect([series.name, await firstPixels(series)]).toEqual(['5µm_9.edf and 1 more', [9, 10]]);
    expect((await stampOf('series', series.files)).content).toMatch(/^\w{64}$/);
  });

  it('is read by libtiff and libhdf5, also as a dialog gives it', async () => {
    const [file, data] = [join(scratch(), 'image'), Uint8Array.of(5, 6, 7, 8)];
    native.writeTiff({ file, dtype: 'uint8', rows: 2, columns: 2, pixels: data });
    copyFileSync(file, inLatin1(top, 'Ångström.tif'));
    const datasets = [{ path: '/entry/data/data', dtype: 'uint8', shape: [1, 2, 2], data }];
    native.writeHdf5({ file: `${file}.h5`, datasets, attributes: [] });
    copyFileSync(`${file}.h5`, inLatin1(top, 'Ångström.h5'));
    for (const name of ['Ångström.tif', '\ufffdngstr\ufffdm.h5']) {
      expect([...(await readAll(openSeries([wholeFile(join(top, name))])))]).toEqual([...data]);
    }
  });

  it('is read from the command line, and a run of it can be repeated', () => {
    const out = scratch();
    const script = `cd "$1"/donn*es && sh "$0" correct 5*m_*.edf --device cpu --out "$2/{name}.edf" --save kept && sh "$0" runs rerun kept --json`;
    const env = { ...process.env, FIDUCIAL_HOME: scratch() };
    const { status, stderr, stdout } = spawnSync('sh', ['-c', script, command, top, out], { env, encoding: 'utf8' });
    expect(status, stderr).toBe(0);
    expect(stdout).toContain('"same":true');
    expect(readFileSync(join(out, '5µm_10.edf')).length).toBeGreaterThan(0);
  });

  it('is refused where it could mean either of two files', () => {
    const folder = scratch();
    for (const name of ['é.edf', 'è.edf']) writeFileSync(inLatin1(folder, name), edfOf([1]));
    expect(() => inputs(join(folder, '\ufffd.edf'))).toThrow(/could be (é.edf or è|è.edf or é).edf/);
    fileOf('é.edf', edfOf([2]), folder);
    expect(() => openSeries(inputs(folder))).toThrow(/é\.edf: two files have this name/);
  });
});
