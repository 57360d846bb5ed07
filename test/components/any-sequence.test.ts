// @vitest-environment happy-dom
// The page's own actions, in any order, against the engine's own handlers.
import fc from 'fast-check';
import { copyFileSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readWork } from '../../electron/core/base/files/recipe-file.ts';
import { namedMapsOf } from '../../electron/core/correct/corrections/applied.ts';
import { openSeries } from '../../electron/core/frames/series/series.ts';
import { readPoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { runJob } from '../../electron/core/jobs/run-job.ts';
import { handlers } from '../../electron/engine/handlers.ts';
import { preparer } from '../../electron/engine/handlers/context.ts';
import { geometryOf } from '../../electron/model/geometry/poni.ts';
import { MaskLayer } from '../../electron/model/mask/pixel.ts';
import { standingOf } from '../../electron/model/results/standing.ts';
import { mapsOf, workOf } from '../../electron/model/results/work.ts';
import { api } from '../../renderer/bridge/api.ts';
import { calibrator } from '../../renderer/geometry/calibration.svelte.ts';
import { applyDefectLimits } from '../../renderer/maps/defect-limits.svelte.ts';
import { derive, setMapSetting } from '../../renderer/maps/maps.svelte.ts';
import { resultsOnShow } from '../../renderer/results/caveats.ts';
import { lookAtInputs } from '../../renderer/results/watch-inputs.svelte.ts';
import { openInputs, openWork } from '../../renderer/series/open.ts';
import { notices } from '../../renderer/workspace/notices.svelte.ts';
import { workspace } from '../../renderer/workspace/workspace.svelte.ts';
import { imageFile } from '../support/fixtures.ts';
import { readAll } from '../support/frames.ts';
import { scratch } from '../support/paths.ts';
import { darksFile, powderFile, recipeFile, shape } from '../support/scenes.ts';
import { provideEngine } from './provider.ts';

const folder = scratch();
const at = (name: string) => join(folder, `${name}.h5`);
const input = (name: string) => ({ file: at(name) });

/** Two contents for each file, of one size, so that only the content or the time can tell them apart. */
const contents = {
  ceria: [1, 2].map((seed) => powderFile(at(`ceria-${seed}`), { seed })),
  darks: [100, 96].map((level) => darksFile(at(`darks-${level}`), level, level)),
  mask: [900, 30_000].map((pixels) => imageFile('uint8', shape, (i) => Number(i < pixels), at(`mask-${pixels}`))),
};
powderFile(at('moved'), { distance: 0.104 });
darksFile(at('other-darks'), 98, 7);

function overwrite(name: string, version: number) {
  copyFileSync(contents[name][version], at(name));
  utimesSync(at(name), 1e9, 1e9);
}

const edit = (change) => workspace.edit(change(workspace.work.recipe));
const toggle = (part: string, isPossible = () => true) =>
  isPossible() && edit((recipe) => ({ [part]: { ...recipe[part], enabled: !recipe[part].enabled } }));
const hasGeometry = () => workspace.work.recipe.geometry !== null;

/** Each takes a 0 or a 1. */
const actions: Record<string, (choice: number) => unknown> = {
  calibrate: () => calibrator.run(),
  makeMaps: () => derive('maps'),
  takeStatistics: () => derive('reduce'),
  undo: () => workspace.undo(),
  redo: () => workspace.redo(),
  openFrames: (choice) => openInputs([input(choice ? 'moved' : 'ceria')]),
  overwriteFrames: (choice) => overwrite('ceria', choice),
  overwriteDarks: (choice) => overwrite('darks', choice),
  overwriteMask: (choice) => overwrite('mask', choice),
  chooseDarks: (choice) =>
    setMapSetting('darks', { files: [input(choice ? 'other-darks' : 'darks')], frames: null, leftOut: [] }),
  moveLimit: (choice) =>
    setMapSetting('thresholds', { ...workspace.work.recipe.maps.thresholds, hot: choice ? 15 : 6 }),
  toggleDark: () => toggle('dark', () => workspace.work.recipe.dark.file !== null),
  toggleSolidAngle: () => toggle('solidAngle', hasGeometry),
  togglePolarization: () => toggle('polarization', hasGeometry),
  setLinearity: (choice) => edit(() => ({ linearity: { enabled: choice > 0, coefficients: [1e-5] } })),
  setSaturation: (choice) => edit(() => ({ saturation: { enabled: choice > 0, value: 290 } })),
  setNoise: (choice) => edit(({ noise }) => ({ noise: { ...noise, gain: 1 + choice, readNoise: choice } })),
  setBins: (choice) => edit(({ integration }) => ({ integration: { ...integration, bins: 300 + choice } })),
  importMask: (choice) => edit(({ mask }) => ({ mask: { ...mask, file: choice ? input('mask') : null } })),
  draw: (choice) =>
    edit(({ mask }) => ({
      mask: { ...mask, shapes: [{ kind: 'rectangle', top: 60 * choice, left: 200, height: 50, width: 90 }] },
    })),
  leaveOutRing: (choice) => calibrator.edit({ excludedLines: choice ? [2] : [] }),
  lockTilt: (choice) => calibrator.edit({ locks: choice ? ['wavelength', 'rot1'] : ['wavelength'] }),
  typeWavelength: (choice) =>
    calibrator.edit({ wavelength: 5e-11 + choice * 1e-14 }, '', { wavelength: 5e-11 + choice * 1e-14 }),
  typeDistance: (choice) => calibrator.edit({}, '', { distance: 0.1 + choice * 1e-4 }),
};
const making = ['calibrate', 'makeMaps', 'takeStatistics'];
const names = fc.oneof(
  { arbitrary: fc.constantFrom(...Object.keys(actions)), weight: 5 },
  { arbitrary: fc.constantFrom(...making, 'undo', 'openFrames'), weight: 3 },
);
const sequences = fc.array(fc.tuple(names, fc.nat(1)), { minLength: 12, maxLength: 12 });

const seen = { current: 0, 'out-of-date': 0, edited: 0, 'carried-over': 0, exports: 0, conflicts: 0 };

/** The fresh job gets the whole recipe and no cache, so it notices whatever a basis or a stamp leaves out. */
async function expectCurrentResultsFresh({ recipe, results }) {
  for (const result of results) {
    const { kind } = standingOf(result, recipe);
    seen[kind]++;
    if (kind !== 'current') continue;
    const out = { file: join(folder, 'fresh') };
    const fresh = await runJob(
      { job: result.job, work: workOf(recipe), params: result.params, out },
      { deviceIds: ['cpu'] },
    );
    expect(Object.keys(result.outputs).length).toBeGreaterThan(0);
    expect(result.outputs, `the current result of ${result.job}`).toEqual(fresh.result.outputs);
  }
}

async function expectExportAsShown(work) {
  const directory = scratch();
  const request = { source: { work }, settings: { format: 'pyfai' }, directory, overwrite: false };
  const isStale = resultsOnShow(work).some((result) => standingOf(result, work.recipe).kind === 'out-of-date');
  if (isStale) {
    await expect(handlers.writeExport({ ...request, allowed: [] }, {})).rejects.toMatchObject({ code: 'conflict' });
    expect(readdirSync(directory)).toEqual([]);
  }
  const { files } = await handlers.writeExport({ ...request, allowed: isStale ? ['out-of-date'] : [] }, {});
  seen[isStale ? 'conflicts' : 'exports']++;

  // The viewer's own preparer, with all that it remembers.
  const { maps, corrections } = await preparer.prepare(work.recipe);
  const read = async (file?: string) => file && Buffer.from((await readAll(openSeries([{ file }]))).buffer);
  expect((await read(files.mask)).equals(maps.mask.map(Math.sign)), 'the mask').toBe(true);
  const dark = namedMapsOf(corrections).get('dark');
  expect(Boolean(files.dark), 'a dark').toBe(Boolean(dark));
  if (dark) expect((await read(files.dark)).equals(new Uint8Array(dark.buffer)), 'the dark').toBe(true);
  const { geometry } = work.recipe;
  const exported = files.geometry && geometryOf(readPoni(files.geometry).geometry);
  expect([exported?.pose, exported?.beam]).toEqual([geometry?.pose, geometry?.beam]);

  const made = mapsOf(work, 'maps');
  if (!made) return;
  const { total } = await api.countDefects({ file: made.maps.file, thresholds: work.recipe.maps.thresholds });
  expect(maps.mask.filter((layers) => layers & MaskLayer.defects).length, 'the defects on show').toBe(total);
}

it('calls a result current only if it equals a fresh one, and exports what the window holds', async () => {
  provideEngine();
  const property = fc.asyncProperty(sequences, fc.subarray(making, { minLength: 1 }), async (sequence, first) => {
    for (const name of Object.keys(contents)) overwrite(name, 0);
    await openWork(readWork(recipeFile(at('ceria'), { maps: { darks: { files: [at('darks')] } } })));
    for (const [name, choice] of [...first.toReversed().map((name) => [name, 0] as const), ...sequence]) {
      await actions[name](choice);
      // What the window does by itself, shortly after each change.
      await applyDefectLimits();
      await lookAtInputs();
      expect(notices.list.filter(({ kind }) => kind === 'error')).toEqual([]);
      await expectCurrentResultsFresh(workspace.work);
      await expectExportAsShown(workspace.work);
    }
  });
  await fc.assert(property, {
    seed: 20261229,
    numRuns: Number(process.env.FIDUCIAL_SEQUENCES ?? 5),
    endOnFailure: true,
  });
  for (const [what, count] of Object.entries(seen)) expect(count, what).toBeGreaterThan(0);
}, 900_000);
