import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { isPlainlyLong } from '../../electron/cli/wake-early.ts';
import { fiducial } from '../support/cli.ts';
import { imageFile, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';

/** The rest of the file is a hole, which takes no room. */
function grown(file: string, mebibytes: number) {
  truncateSync(file, mebibytes * 2 ** 20);
  return file;
}

const folder = scratch();
const sized = (name: string, mebibytes: number) => grown(textFile(name, '', folder), mebibytes);
const [large, half, master] = [sized('large.h5', 1024), sized('half.h5', 512), sized('scan_master.h5', 1)];
for (const part of [1, 2, 3]) sized(`scan_data_00000${part}.h5`, 400);

it.for([
  ['a large file', ['integrate', large, '--out', 'out.h5'], true],
  ['files that are large together', ['reduce', half, half], true],
  ['a master with large data files', ['correct', master], true],
  ["a master beside another scan's data", ['correct', sized('other_master.h5', 1)], false],
  ['a smaller file', ['integrate', half], false],
  ['a large output that is replaced', ['correct', half, '--out', large, '--overwrite'], false],
  ['some frames of a large file', ['integrate', large, '--frames=0:1'], false],
  ['a job for the CPU', ['integrate', large, '--device', 'cpu'], false],
  ['a job for a cluster', ['integrate', large, '--slurm', '4'], false],
  ['a command that computes nothing', ['info', large], false],
  ['a file that is not there', ['integrate', join(folder, 'none', 'scan_master.h5')], false],
])('whether the GPU is woken at once for %s', ([, args, isLong]) => {
  expect(isPlainlyLong(args)).toBe(isLong);
});

it('loads the drivers for a large file, and still chooses the device by its frames', () => {
  const env = { XDG_CACHE_HOME: scratch() };
  const correct = (file, ...args) =>
    JSON.parse(fiducial(['correct', file, '--out', join(scratch(), 'out.h5'), '--json', ...args], { env }).stdout);
  const frame = imageFile('uint16', [2, 2], [1, 2, 3, 4]);
  correct(frame, '--device', 'opencl:0');
  const cache = join(env.XDG_CACHE_HOME, 'fiducial');
  const file = join(
    cache,
    readdirSync(cache).find((name) => name.startsWith('sound-drivers')),
  );
  const record = () => JSON.parse(readFileSync(file, 'utf8'));
  const real = record();
  const asGpu = { ...real, devices: [{ ...real.devices[0], name: 'A GPU', isGpu: true, sharesHostMemory: false }] };
  writeFileSync(file, JSON.stringify(asGpu));

  correct(frame);
  expect(record()).toEqual(asGpu);
  expect(correct(grown(frame, 1024))).toMatchObject({ devices: [{ id: 'cpu' }], frames: [{ sum: 10 }] });
  expect(record()).toEqual(real);
});
