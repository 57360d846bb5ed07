import fc from 'fast-check';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseInput } from '../../electron/core/base/files/inputs.ts';
import { openSeries } from '../../electron/core/frames/series/series.ts';
import { toFailure } from '../../electron/model/errors.ts';
import { componentLevels, components, formatInput } from '../../electron/model/input.ts';
import { dtypeSchema } from '../../electron/model/series.ts';
import { readAll } from '../support/frames.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { inputs } from '../support/series.ts';

fc.configureGlobal({ seed: 20261225, numRuns: 100 });

const folder = scratch();
python('oracle/detector_files.py', folder);
python('oracle/laboratory_files.py', folder);
python('oracle/cbflib_files.py', folder);
python('oracle/layouts.py', folder, 'uint16');

/** The pixels of a file with these bytes, or the refusal. Anything else fails the test. */
async function outcome(bytes: Uint8Array, options = '') {
  const file = join(folder, 'changed');
  writeFileSync(file, bytes);
  try {
    return await readAll(openSeries(inputs(file + options)));
  } catch (error) {
    const { code, message } = toFailure(error);
    expect(code, message).toMatch(/^(unreadable-file|unsupported-file|shape-mismatch|ambiguous-dataset)$/);
    expect(message).toContain('changed');
    return 'refused';
  }
}

const samples = [
  ...['int32.edf', 'big-GzipCompression.edf', 'wide.cbf', 'plain.cbf', '86-10000000.0001', '100-10000000.sfrm'],
  ...['10000000.mar2300', 'big.img', '33.msk', 'two.ge', 'big.npy', 'fortran.npy', 'deep.png', 'deep.tif'],
  ...['wide.cbf.gz', 'big.npy.bz2', 'uint16.fits', 'uint16.spe', 'one-region.spe', '2.kcd', 'ty1.img'],
  ...['ty5-oblong.img', 'ty6-oblong.rodhypix', 'v2-mean-int32.cbf', 'quadrants.cbf'],
];

describe.for(samples)('%s', (name) => {
  const original = readFileSync(join(folder, name));

  it('when cut short is refused, unless only padding was lost', async () => {
    const whole = await outcome(original);
    expect(whole).not.toBe('refused');
    const ends = fc.oneof(
      fc.nat(original.length - 1),
      fc.nat(99).map((lost) => original.length - 1 - lost),
    );
    await fc.assert(
      fc.asyncProperty(ends, async (end) => {
        const read = await outcome(original.subarray(0, end));
        expect(read === 'refused' || Buffer.from(read.buffer).equals(Buffer.from(whole.buffer))).toBe(true);
      }),
      { numRuns: 40 },
    );
  });

  it('when garbled is read or refused, and is never a fault', async () => {
    const offsets = fc.oneof(fc.nat(40), fc.nat(700), fc.nat(4200), fc.nat(original.length));
    const bytes = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('-9. \xff\0', 'latin1')));
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(offsets, bytes), { minLength: 1, maxLength: 6 }), async (changes) => {
        const garbled = Buffer.from(original);
        for (const [offset, byte] of changes) garbled[offset % garbled.length] = byte;
        await outcome(garbled);
      }),
    );
  });
});

it.for([
  ['int32.edf', 'Dim_2 = 37 ;', 'Dim_2=99999;'],
  ['int32.edf', 'Dim_1 = 53 ;\nDim_2 = 37 ;', 'Dim_1=999999;Dim_2=99999;'],
  ['big.img', 'SIZE1= 53;', 'SIZE1= 99;'],
  ['wide.cbf', 'Second-Dimension: 37', 'Second-Dimension:999'],
  ['100-60000.sfrm', /NROWS {2}:.{12}/, 'NROWS  :9999999     '],
  ['uint16.fits', /NAXIS3 {2}= {20}2/, 'NAXIS3  =              9999999'],
  ['int16.fits', /NAXIS2 {2}= {19}37/, 'NAXIS2  = 99999999999999999999'],
  ['one-region.spe', 'count="3"', 'count="4"'],
  ['ty1.img', 'NY=  53', 'NY=9999'],
  ['ty6-oblong.rodhypix', 'NX=  53', 'NX=9999'],
  ['2.kcd', 'readouts = 2', 'readouts = 3'],
  ['fit2d.spr', '      37 Start', ' 1000000 Start'],
  ['zeros.cbf', /Elements: 120000([^]*)Dimension: 300/, 'Elements: 4000000$1Dimension: 10000'],
  ['60000.mar2300', 'Y: 0050', 'Y: 9999'],
  ['big.npy', /\(2, 37, 53\), \} {8}/, '(200000000, 37, 53), }'],
])('%s is refused where its header claims more than it holds (%s)', async ([name, honest, claim]) => {
  const text = readFileSync(join(folder, name), 'latin1');
  expect(text).toMatch(honest);
  expect(await outcome(Buffer.from(text.replace(honest, claim), 'latin1'))).toBe('refused');
});

it.for(['gzip', 'lz4', 'lzf', 'zstd', 'bitshuffle', 'bitshuffle-zstd', 'lz4-tiles', 'lzf-tiles'])(
  'HDF5 chunks in %s with garbled bytes are read or refused, and are never a fault',
  async (codec) => {
    const original = readFileSync(join(folder, `uint16-${codec}.h5`));
    let refused = 0;
    // The chunks come last in the file.
    const changes = fc.array(fc.tuple(fc.nat(8000), fc.nat(255)), { minLength: 4, maxLength: 12 });
    await fc.assert(
      fc.asyncProperty(changes, async (some) => {
        const garbled = Buffer.from(original);
        for (const [fromEnd, byte] of some) garbled[garbled.length - 1 - fromEnd] = byte;
        if ((await outcome(garbled)) === 'refused') refused++;
      }),
      { numRuns: 50 },
    );
    expect(refused).toBeGreaterThan(0);
  },
);

it('CBF keeps any 64-bit values at any pixel count, and one changed byte is noticed', async () => {
  const ofBits = (bits: number) => fc.bigInt(-(2n ** BigInt(bits - 1)), 2n ** BigInt(bits - 1));
  const anyWidth = fc.oneof(...[8, 16, 32, 62].map(ofBits));
  // Stretches of one-byte steps take a quicker way.
  const mostlyNarrow = fc.oneof({ arbitrary: ofBits(7), weight: 15 }, { arbitrary: anyWidth, weight: 1 });
  const values = fc.oneof(
    fc.array(anyWidth, { minLength: 1, maxLength: 70 }),
    fc.array(mostlyNarrow, { minLength: 1, maxLength: 70, size: 'max' }),
  );
  await fc.assert(
    fc.asyncProperty(values, fc.nat(), async (pixels, place) => {
      const data = Buffer.concat(
        pixels.flatMap((value, i) => {
          const step = value - (pixels[i - 1] ?? 0n);
          const widths = [1, 2, 4, 8].map((bytes) => ({ bytes, escape: -(2n ** BigInt(8 * bytes - 1)) }));
          const last = widths.findIndex(({ escape }) => step > escape && step < -escape);
          return widths
            .slice(0, last + 1)
            .map(({ bytes, escape }, n) => Buffer.from(BigInt64Array.of(n < last ? escape : step).buffer, 0, bytes));
        }),
      );
      const header = Buffer.from(
        '###CBF\n--CIF-BINARY-FORMAT-SECTION--\nconversions="x-CBF_BYTE_OFFSET"\n' +
          `X-Binary-Size: ${data.length}\nX-Binary-Element-Type: "signed 64-bit integer"\n` +
          `Content-MD5: ${createHash('md5').update(data).digest('base64')}\n` +
          `X-Binary-Size-Fastest-Dimension: ${pixels.length}\nX-Binary-Size-Second-Dimension: 1\n\n\x0c\x1a\x04\xd5`,
        'latin1',
      );
      expect([...(await outcome(Buffer.concat([header, data])))]).toEqual(pixels);
      data[place % data.length] ^= 1;
      expect(await outcome(Buffer.concat([header, data]))).toBe('refused');
    }),
    { numRuns: 200 },
  );
});

it('a CBF file whose data have changed is refused by its checksum', async () => {
  const bytes = readFileSync(join(folder, 'wide.cbf'));
  bytes[bytes.indexOf('\x0c\x1a\x04\xd5', 0, 'latin1') + 100] ^= 1;
  const file = join(folder, 'flipped.cbf');
  writeFileSync(file, bytes);
  await expect(readAll(openSeries(inputs(file)))).rejects.toThrow(/flipped\.cbf.*do not match their MD5 checksum/);
});

describe('an input is read back from its written form', () => {
  const record = (fields, requiredKeys = []) => fc.record(fields, { requiredKeys, noNullPrototype: true });
  const read = record({
    shape: fc.tuple(fc.nat(), fc.nat()).map((sides) => sides.join('x')),
    dtype: fc.constantFrom(...dtypeSchema.options),
    order: fc.constantFrom('little', 'big'),
    offset: fc.maxSafeNat(),
    skip: fc.nat(),
    component: fc.constantFrom(...components),
    levels: fc.constantFrom(...componentLevels),
    channel: fc.oneof(fc.nat(), fc.constant('all')),
  }).filter((options) => Object.keys(options).length > 0);
  const pathOf = (name) => fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => `/${names.join('/')}`);
  const isReadBack = (file, dataset) =>
    fc.assert(
      fc.property(record({ file, dataset, read }, ['file']), (input) => {
        expect(parseInput(formatInput(input))).toStrictEqual(input);
      }),
      { numRuns: 1000 },
    );

  it('whatever its names and options', () => {
    const name = fc
      .oneof(fc.string({ unit: 'grapheme', minLength: 1 }), fc.string({ minLength: 1 }), fc.constant('skip=1'))
      .filter((text) => !/\/|::|:$|^\.\.?$/.test(text));
    isReadBack(
      pathOf(name).map((path) => `/absent${path}`),
      pathOf(name),
    );
  });

  it('also with two colons in the name of a file that exists, or of its dataset', () => {
    const names = ['scan.h5', 'a::b.h5', '12::30::00', 'ends:'];
    const files = names.map((name) => join(folder, name));
    for (const file of files) writeFileSync(file, '');
    isReadBack(fc.constantFrom(...files), pathOf(fc.constantFrom(...names)));
  });
});
