// Search, filters and saving in a store of 10,000 simulated runs.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { insertRecord, sealOf } from '../../../electron/core/runs/record.ts';
import { RunStore } from '../../../electron/core/runs/store.ts';
import { newRecipe } from '../../../electron/model/recipe.ts';
import { cliScript, scratch } from '../../support/paths.ts';
import { medianMs } from '../timing.ts';

const runCount = 10_000;
const repeats = 9;
const shape = [2162, 2068];
const pixels = shape[0] * shape[1];

function snapshotWith(maps) {
  const names = [
    'distance',
    'poni1',
    'poni2',
    'rot1',
    'rot2',
    'rot3',
    'wavelength',
    'beamRow',
    'beamColumn',
    'darkMean',
  ];
  const mask = new Uint8Array(pixels);
  for (let defect = 0; defect < 500; defect++) mask[(defect * defect * 7919) % pixels] = 2;
  return {
    ...{ recipe: newRecipe([{ file: '/data/scan_master.h5' }]), series: 'scan_master.h5', detector: 'Simulated 4M' },
    ...{
      serialNumber: null,
      simulated: true,
      shape,
      header: {},
      dtype: 'uint32',
      frames: 100,
      results: [],
      notices: [],
    },
    ...{ packedMask: deflateSync(mask), unmaskedErrors: 0, inputs: [], maps },
    figures: Object.fromEntries(names.map((name) => [name, { value: Math.random(), sigma: Math.random() * 1e-5 }])),
  };
}

/** One run is saved, and the rest are its variations, written in one transaction. */
async function fill(store) {
  const { record } = await store.record((await store.save({ name: 'first' }, snapshotWith({}), { device: 'CPU' })).id);
  await store.database.write((database) => {
    for (let i = 1; i < runCount; i++) {
      const run = {
        ...record.run,
        uuid: randomUUID(),
        name: `${['CeO2', 'LaB6', 'AgBh', 'Si'][i % 4]} at ${100 + (i % 37) * 10} mm`,
        created_at: new Date(Date.UTC(2020, 0, 1, 4 * i)).toISOString(),
        serial_number: `S-${i % 5}`,
        operator: `shift ${i % 3}`,
        notes: `Fill ${i}, after the mirror was aligned and the sample stage was moved back to its reference position.`,
        tags: JSON.stringify(i % 10 === 0 ? ['approved', `cycle ${i % 7}`] : []),
      };
      const inputs = ['master', 'data_000001', 'dark'].map((part) => ({
        ...{ path: `/data/${i}/scan_${part}.h5`, size: 1e9, modifiedMs: i },
        ...{ roles: 'frames', sha256: record.seal, movedTo: null },
      }));
      insertRecord(database, { ...record, run, inputs, seal: sealOf({ ...record, run, inputs }) });
    }
  });
}

export async function measure() {
  if (Number(process.versions.napi) < 10)
    return { skipped: `the database needs Node.js 22, and this is ${process.version}` };
  const store = new RunStore(scratch());
  await fill(store);
  const search = async (filter, expected) => {
    const { total } = await store.search({ ...filter, limit: 100 });
    if (total !== expected) throw new Error(`${JSON.stringify(filter)} found ${total} runs, not ${expected}.`);
  };
  const plane = () => new Float32Array(pixels).fill(Math.random());
  const snapshot = snapshotWith({});
  const tasks = {
    'The newest 100': () => search({}, runCount),
    'Two words': () => search({ text: 'lab6 mirror' }, runCount / 4),
    'A word that no run has': () => search({ text: 'quartz' }, 0),
    'Detector and tag': () => search({ detector: 'S-0', tags: ['approved'] }, runCount / 10 - 1),
    'The choices of the filters': () => store.facets(),
    'The run current at a time': () => store.currentAt('2022-06-01T00:00:00Z', { detector: 'S-3' }),
    "One detector's drift, 2,000 runs": () => store.history({ detector: 'S-3' }),
    'First use, with its check of every page': () => new RunStore(store.home).search({ limit: 100 }),
    '`runs list WORD`, the whole command': () => {
      const { status } = spawnSync(process.execPath, [cliScript, 'runs', 'list', 'quartz'], {
        env: { ...process.env, FIDUCIAL_HOME: store.home },
      });
      if (status !== 0) throw new Error('The command failed.');
    },
    'A save with a new 4-megapixel dark and flat': () =>
      store.save({ name: 'timed' }, { ...snapshot, maps: { dark: plane(), flat: plane() } }, { device: 'CPU' }),
  };
  const megabytes = statSync(store.file).size / 1e6;
  const milliseconds = {};
  for (const [name, task] of Object.entries(tasks)) milliseconds[name] = await medianMs(task, repeats);
  return { runs: runCount, megabytes, milliseconds };
}

export function describe({ skipped, runs, megabytes, milliseconds }) {
  if (skipped) return `Skipped: ${skipped}.`;
  const lines = Object.entries(milliseconds).map(
    ([name, time]) => `${name.padEnd(46)}${time.toFixed(1).padStart(8)} ms`,
  );
  return [`${runs} simulated runs, ${megabytes.toFixed(0)} MB; medians of ${repeats}`, ...lines].join('\n');
}
