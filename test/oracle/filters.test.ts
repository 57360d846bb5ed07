import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openSeries } from '../../electron/core/frames/series/series.ts';
import { readAll } from '../support/frames.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { inputs } from '../support/series.ts';

const folder = scratch();
const read = (name: string) => readAll(openSeries(inputs(join(folder, name))));

describe("HDF5's filters in any order give what h5py reads", () => {
  it.for(python('oracle/filter_pipelines.py', folder))('$name', async ({ name, suffix }) => {
    const expected = readFileSync(join(folder, `${name}.expected`));
    expect(Buffer.from((await read(name + suffix)).buffer).equals(expected)).toBe(true);
  });
});

describe('a damaged chunk is refused with its frame', () => {
  it.for(['before', 'after'])('by a checksum %s the compression', async (place) => {
    await expect(read(`wrong-bit-${place}.h5`)).rejects.toThrow(/frame 1.*does not match its checksum/);
  });

  const short = ['blosc', 'blosc2', 'bzip2', 'bits'].flatMap((name) => [`${name}-frames`, `${name}-tiles`]);
  it.for(short)('if it holds too few pixels (%s)', async (name) => {
    await expect(read(`short-${name}.h5`)).rejects.toThrow(/frame 1.*damaged/);
  });

  it('if it is a JPEG image that is cut short', async () => {
    await expect(read('cut-jpeg.h5')).rejects.toThrow(/frame 1.*JPEG chunk does not decode/);
  });
});
