// Whole commands, from the start of their process to its end, with the floors of the same machine.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { closeSync, fsyncSync, openSync, rmSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { table } from '../../../electron/cli/output.ts';
import { cliScript, root, scratch } from '../../support/paths.ts';
import { runWatchingMemory } from '../memory.ts';
import { eiger4m, floods4m } from '../series.ts';
import { digits, median } from '../timing.ts';

// Node.js 20 reads these certificates as it starts, which some machines ask of it and no command needs.
delete process.env.NODE_EXTRA_CA_CERTS;

const rounds = 5;
const out = join(scratch(), 'out.h5');

/** The median, after a first round that fills the caches. The jobs take turns, so that a drift touches them alike. */
function secondsOf(jobs, count = rounds) {
  const times = jobs.map(() => []);
  for (let round = 0; round <= count; round++) {
    jobs.forEach((job, index) => {
      rmSync(out, { force: true });
      // The disk may still be giving the last file's room back.
      spawnSync('sync');
      const began = performance.now();
      const ended = job() ?? performance.now();
      if (round > 0) times[index].push((ended - began) / 1e3);
    });
  }
  return times.map(median);
}

const node = (args) => () => {
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 1 << 28 });
  if (status !== 0) throw new Error(stderr);
};
const command = (...args) => node([cliScript, ...args, '--out', out]);

/** Ends when the flushed output takes its place, and not once the driver has let go of the process. */
const untilWritten = (job) => () => {
  job();
  return performance.now() - (Date.now() - statSync(out).ctimeMs);
};

const block = randomBytes(1 << 23);
const writing = (bytes) => () => {
  const file = openSync(out, 'w');
  for (let done = 0; done < bytes;) done += writeSync(file, block, 0, Math.min(block.length, bytes - done));
  fsyncSync(file);
  closeSync(file);
};

function measureFloors(device) {
  const module = JSON.stringify(join(root, 'out/native/fiducial.node'));
  const opening = `require(${module}).openDevice({ openclIndex: ${device.id.split(':')[1]} }, () => {})`;
  const jobs = [
    node(['-e', '0']),
    node([cliScript, '--version']),
    ...(device.id === 'cpu' ? [] : [node(['-e', opening])]),
  ];
  const [runtime, version, opened] = secondsOf(jobs);
  return { runtime, version, opened };
}

/** What the job takes beyond the same job on one frame, against writing and flushing as many bytes. */
function measureWriting(args, frames) {
  const [long, short] = [frames, 1].map((count) => command(...args, '--frames', `0:${count}`));
  rmSync(out, { force: true });
  long();
  const bytes = statSync(out).size;
  const [whole, startUp, floor] = secondsOf([long, short, writing(bytes)], 3);
  return { frames, bytes, whole, startUp, floor, ratio: (whole - startUp) / floor };
}

function measureGrowth(args, frames) {
  const ranges = [frames / 10, frames].map((count) => ['--frames', `0:${Math.ceil(count)}`]);
  const [short, long] = secondsOf(
    ranges.map((range) => command(...args, ...range)),
    3,
  );
  const [least, most] = ranges.map((range) => runWatchingMemory([...args, ...range, '--out', out]).peakMiB);
  return { time: long / short, memory: most / least, peakMiB: most };
}

export async function measure({ devices: [device] }) {
  const { file, poni, frames } = eiger4m({ device });
  const { darks, flats } = floods4m({ device });
  const integrate = ['integrate', file, '--poni', poni, '--bins', '2000'];
  const [one, cpu] = [
    ['--frames', '0:1'],
    ['--device', 'cpu'],
  ];
  const [series, seriesWritten, maps, reduce] = secondsOf([
    command(...integrate),
    untilWritten(command(...integrate)),
    command('maps', '--darks', darks, '--flats', flats, ...cpu),
    command('reduce', flats, '--median', ...cpu),
  ]);
  // By themselves, since whatever follows a job on the GPU starts more slowly.
  const [oneFrame, oneFrameOnCpu] = secondsOf(
    [command(...integrate, ...one), command(...integrate, ...one, ...cpu)],
    15,
  );
  const written = Math.min(frames, 200);
  return {
    ...{ device, frames, series, seriesWritten, oneFrame, oneFrameOnCpu, maps, reduce },
    floors: measureFloors(device),
    cakes: measureWriting(['integrate', file, '--poni', poni, '--bins', '1000', '--azimuth-bins', '360'], written),
    corrected: measureWriting(['correct', file], written),
    growth: measureGrowth([...integrate, '--device', device.id], frames),
  };
}

export function describe({ device, frames, floors, cakes, corrected, growth, ...seconds }) {
  const s = (value) => `${digits(value)} s`;
  const ofWriting = (name, { frames: count, bytes, whole, startUp, floor, ratio }) => [
    `${name}, ${count} frames`,
    s(whole),
    `one frame ${s(startUp)}; the rest is ${digits(ratio)} times the ${s(floor)} to write and flush ${digits(bytes / 1e6)} MB`,
  ];
  return [
    `${device.name} (${device.id}), simulated 4M frames`,
    ...table([
      ['the runtime alone', s(floors.runtime)],
      ['--version', s(floors.version)],
      ...(floors.opened ? [['a process that only opens the device', s(floors.opened)]] : []),
      [
        `integrate, ${frames} frames`,
        s(seconds.series),
        `its file is flushed and in place after ${s(seconds.seriesWritten)}`,
      ],
      ['integrate, one frame', s(seconds.oneFrame), `${s(seconds.oneFrameOnCpu)} with --device cpu`],
      ofWriting('1000 × 360 bins', cakes),
      ofWriting('correct', corrected),
      [
        'maps of 3 darks and 3 flats, on the CPU',
        s(seconds.maps),
        `${digits(seconds.maps / seconds.reduce)} times the ${s(seconds.reduce)} of reduce --median of 3 frames`,
      ],
      [
        'integrate, ten times the frames',
        `${digits(growth.time)} times as long`,
        `${digits(growth.memory)} times the memory, ${digits(growth.peakMiB)} MiB`,
      ],
    ]),
  ].join('\n');
}
