// @vitest-environment happy-dom
// What the panels make of half-typed values, of actions in another order, and of what is left from earlier ones.
import { settingNames } from '../../electron/model/settings.ts';
import { camera } from '../../renderer/viewer/camera.svelte.ts';
import { goTo, placeOf, settingAtFault, sought } from '../../renderer/workspace/places.svelte.ts';
import { choose, click, control, enter, idle, open, press, recipe, sees, show, text, type } from './panel.ts';
import { render, screen, waitFor } from '@testing-library/svelte';
import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { tick } from 'svelte';
import { describe, expect, it } from 'vitest';
import { parseWork, formatWork } from '../../electron/core/base/files/recipe-file.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { countLayers } from '../../electron/core/correct/masks/layers.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { nexusContents } from '../../electron/core/frames/nexus-output.ts';
import { openSeries } from '../../electron/core/frames/series/series.ts';
import { badPixels } from '../../electron/core/runs/bad-pixels.ts';
import { standingOf } from '../../electron/model/results/standing.ts';
import { fitOf, mapsOf } from '../../electron/model/results/work.ts';
import { api } from '../../renderer/bridge/api.ts';
import { exporting } from '../../renderer/export/exports.svelte.ts';
import { calibrator } from '../../renderer/geometry/calibration.svelte.ts';
import { ringTool } from '../../renderer/geometry/ring-tool.svelte.ts';
import GainOrder from '../../renderer/maps/GainOrder.svelte';
import { maskTool } from '../../renderer/mask/mask-tool.svelte.ts';
import { lookAtInputs } from '../../renderer/results/watch-inputs.svelte.ts';
import { runs } from '../../renderer/runs/runs.svelte.ts';
import { openInputs } from '../../renderer/series/open.ts';
import { commands } from '../../renderer/shell/commands.ts';
import { display } from '../../renderer/viewer/display.svelte.ts';
import { layerStyles } from '../../renderer/viewer/layer-styles.svelte.ts';
import { useSpline } from '../../renderer/warp/hole-grid.svelte.ts';
import { workspace } from '../../renderer/workspace/workspace.svelte.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { readAll } from '../support/frames.ts';
import { scratch } from '../support/paths.ts';
import { smallInputs, smallShape } from '../support/runs.ts';
import { calibration, powderFile, shape } from '../support/scenes.ts';
import { splineFile, wavySpline } from '../support/splines.ts';

const ceria = powderFile();
const small = smallInputs();
const standing = () => standingOf(fitOf(workspace.work), recipe()).kind;

async function calibrate() {
  await click('Calibrate');
  await idle();
  await waitFor(() => expect(standing()).toBe('current'));
}

describe('a field', () => {
  it('applies nothing of a value that is out of range, and says why, also once it is left', async () => {
    await open('Geometry', ceria);
    const before = recipe();
    const field = await type('Energy', '9659');
    expect(recipe()).toBe(before);
    await press('Enter');
    expect(screen.getByRole('alert').textContent).toBe(
      'It must be from 0.1 to 1000 keV. For 9659 eV, type the unit too.',
    );
    field.blur();
    await sees('Energy: “9659” was not taken. It must be from 0.1 to 1000 keV.');
    expect([recipe(), field.value]).toEqual([before, '24.79684']);

    await enter('Energy', '9659 eV');
    expect(field.value).toBe('9.659');
    expect(recipe().calibration.wavelength * 1e10).toBeCloseTo(1.283613, 6);
    expect(text()).not.toContain('was not taken');
  });

  it('changes nothing on Escape, even if it was empty, and applies a value when it is left', async () => {
    await open('Geometry', ceria, { calibration: {} });
    const before = recipe();
    const field = await type('Wavelength', '0.71');
    await press('Escape');
    field.blur();
    expect([recipe(), field.value]).toEqual([before, '']);
    (await type('Pixel size', '0,172 mm')).blur();
    expect(recipe().calibration.pixelSize).toEqual([172e-6, 172e-6]);
  });

  it('refuses a range whose ends have passed one another', async () => {
    await open('Geometry', ceria);
    await choose('Load a PONI…', textFile('g.poni', poniG()));
    await show('Patterns');
    await click('Limit the radial range', 'checkbox');
    const { range } = recipe().integration;
    await enter('Start of the radial range', '90');
    await sees('It must be below the end');
    expect(recipe().integration.range).toEqual(range);
  });

  it("keeps a hole grid's pitch while its step is left", async () => {
    await open('Correct', small.frames);
    await click('Distortion');
    await enter('Hole pitch', '3200 um');
    await show('Mask');
    await show('Correct');
    await click('Distortion');
    expect((await control('textbox', 'Hole pitch')).value).toBe('3.2');
  });
});

describe('the order of two actions', () => {
  it('does not decide what the warp undoes', async () => {
    const spline = splineFile(wavySpline());
    const described = [];
    for (const actions of [
      [() => click('Warp', 'switch'), () => useSpline(spline)],
      [() => useSpline(spline), () => click('Warp', 'switch')],
    ]) {
      await open('Correct', ceria);
      for (const action of actions) await action();
      described.push([recipe(), await api.describeWarp({ recipe: recipe(), device: 'cpu' })]);
    }
    display.closeMap();
    expect(described[0][0].warp).toMatchObject({ enabled: true, shift: null, project: false });
    expect(described[0]).toEqual(described[1]);
  });

  it('does not decide whether a typed wavelength serves a PONI that has none', async () => {
    const poni = textFile('bare.poni', poniG().replace(/^Wavelength.*\n/m, ''));
    const actions = [() => enter('Wavelength', '0.51'), () => choose('Load a PONI…', poni)];
    for (const order of [actions, actions.toReversed()]) {
      await open('Geometry', ceria, { calibration: {} });
      for (const action of order) await action();
      expect((await control('textbox', 'Wavelength')).value).toBe('0.51');
      expect(recipe().geometry.beam.wavelength).toBe(0.51e-10);
    }
  });
});

describe('a mask', () => {
  const maskOf = (name: string, from: number, to: number) =>
    imageFile('uint8', smallShape, (i) => Number(i >= from && i < to), join(scratch(), name));
  const built = async () => (await new Preparer().prepare(recipe())).maps.mask;

  it('that is only a preview holds up an export, a save and a job, and does not follow other frames', async () => {
    await open('Mask', small.frames);
    layerStyles.hidden = ['imported'];
    await choose('Import a mask…', small.mask);
    expect(layerStyles.hidden).toEqual([]);
    for (const action of [commands.export, commands.saveRun, () => calibrator.run()]) {
      await show('Geometry');
      await action();
      expect([exporting.isChoosing, runs.isNaming, workspace.step]).toEqual([false, false, 'Mask']);
      await sees('This mask is only a preview so far');
    }
    await openInputs([{ file: ceria }]);
    await tick();
    expect([display.subject.recipe.mask.file, screen.queryByText('Use this mask')]).toEqual([null, null]);
    commands.export();
    expect(exporting.isChoosing).toBe(true);
  });

  it('has a layer for each import, and is saved whole', async () => {
    await open('Mask', small.frames);
    for (const file of [maskOf('a.h5', 0, 5), maskOf('b.h5', 3, 10), maskOf('c.h5', 20, 22)]) {
      await choose('Import a mask…', file);
      await click('Use this mask');
    }
    const counts = countLayers(await built()).filter(({ pixels }) => pixels > 0);
    expect(counts.map(Object.values)).toEqual([
      ['imported', 5],
      [0, 7],
      [1, 2],
    ]);
    expect(badPixels(await built()).filter(Boolean)).toHaveLength(12);
    expect(parseWork(formatWork(workspace.work), 'recipe').recipe).toEqual(recipe());

    await click('b.h5');
    await click('Delete b.h5');
    for (const ending of ['tif', 'edf', 'npy']) {
      const file = join(scratch(), `mask.${ending}`);
      await choose('Save the mask…', file);
      const saved = await readAll(openSeries([{ file }]));
      expect([...saved.keys()].filter((at) => saved[at] === 1)).toEqual([0, 1, 2, 3, 4, 20, 21]);
    }
    await choose('Save the mask…', join(scratch(), 'mask.msk'));
    await sees('a mask is saved as .tif, .edf or .npy');
  });

  it('is freed by every tool while Unmask is on', async () => {
    const isShadow = (i: number) => Math.hypot(Math.floor(i / 120) - 50, (i % 120) - 60) < 10;
    await open(
      'Mask',
      imageFile('uint16', [100, 120], (i) => (isShadow(i) ? 1 : 100)),
    );
    await click('Invert');
    await click('Unmask');
    await click('Brush');
    maskTool.press({ row: 10, column: 10 }).end({ row: 10, column: 10 });
    await click('Beamstop');
    maskTool.press({ row: 50, column: 60 }).end({ row: 50, column: 60 });
    await waitFor(() => expect(recipe().mask.shapes).toHaveLength(3));
    const mask = await built();
    expect([10 * 120 + 10, 50 * 120 + 60, 90 * 120 + 100].map((at) => mask[at] > 0)).toEqual([false, false, true]);
    maskTool.reset();
  });

  it('loses a corner to Undo while a polygon is drawn, and its list takes Delete and the arrows', async () => {
    const shapes = [{ kind: 'rectangle', top: 10, left: 10, height: 5, width: 5 }];
    await open('Mask', ceria);
    workspace.edit({ mask: { ...recipe().mask, shapes } });
    Object.assign(camera, { width: 600, height: 400 });
    await click('Polygon');
    for (const row of [50, 150, 250]) maskTool.press({ row, column: row }).end({ row, column: row });
    commands.undo();
    expect([maskTool.vertices.length, recipe().mask.shapes]).toEqual([2, shapes]);

    await click(/^Rectangle\s*1/);
    (await control('button', /^Rectangle\s*1/)).focus();
    await press('ArrowRight');
    expect(recipe().mask.shapes[0].left).toBe(11);
    await press('Delete');
    expect(recipe().mask.shapes).toEqual([]);
  });
});

describe('a calibration', () => {
  it('takes no lock from a geometry that was discarded, and a lock can be set before the first fit', async () => {
    await open('Geometry', ceria);
    await calibrate();
    for (const name of ['Lock PONI 1', 'Lock Rotation 1']) await click(name);
    await sees('Also in force: a lock on PONI 1 and Rotation 1.');
    await click('Discard the geometry');
    expect(text()).not.toContain('Also in force');
    await click('Locks');
    await click('Hold Rotation 2 at 0°', 'checkbox');
    await calibrate();
    const { sigma } = fitOf(workspace.work).fitted.fit;
    expect([sigma.poni1 > 0, sigma.rot1 > 0, sigma.rot2, recipe().geometry.pose.rot2]).toEqual([true, true, 0, 0]);
  });

  it('leaves out a lock that a recipe has no value for', async () => {
    await open('Geometry', ceria, { calibration: { ...calibration, locks: ['wavelength', 'poni2', 'distance'] } });
    await calibrate();
    expect(recipe().calibration.locks).toEqual(['wavelength']);
  });

  it('takes no pick and no rough value to other frames', async () => {
    await open('Geometry', ceria, { calibration: { ...calibration, roughDistance: 0.1 } });
    ringTool.addPick({ row: 20, column: 20 });
    await sees('Also in force: 1 pick and a rough distance.');
    await openInputs([{ file: powderFile(undefined, { distance: 0.14 }) }]);
    await calibrate();
    expect(recipe().calibration).toMatchObject({ picks: [], roughDistance: null });
    expect(recipe().geometry.pose.distance).toBeCloseTo(0.14, 4);
  });

  it('keeps a locked tilt when the tilts are zeroed', async () => {
    await open('Geometry', ceria);
    await choose('Load a PONI…', textFile('g.poni', poniG({ Rot1: 0.02, Rot2: 0.03 })));
    await click('Lock Rotation 1');
    await click('Edit the values');
    await click('Zero the tilts');
    expect(recipe().geometry.pose).toMatchObject({ rot1: 0.02, rot2: 0 });
  });
});

describe('files in an order', () => {
  /** Simulated darks that gain 3 ADU a second. */
  function darks(isStated: boolean) {
    const folder = scratch();
    return [1, 20, 5].map((seconds) => {
      const data = Uint16Array.from(
        { length: 4 * 24 },
        (_, i) => 100 + 3 * seconds + [-1, 1, 1, -1][Math.floor(i / 24)],
      );
      const frames = { path: '/entry/data/data', dtype: 'uint16', shape: [4, ...smallShape], data };
      const exposure = { path: '/entry/instrument/detector/count_time', dtype: 'float64', shape: [], units: 's' };
      const datasets = isStated ? [frames, { ...exposure, data: Float64Array.of(seconds) }] : [frames];
      const file = join(folder, `dark_${seconds}s.h5`);
      native.writeHdf5(nexusContents({ file, datasets, signal: 'data', simulated: true }));
      return file;
    });
  }
  const table = () =>
    screen
      .getAllByRole<HTMLInputElement>('textbox', { name: /^Exposure of/ })
      .map((field) => `${field.title} ${field.value}`);

  async function chooseDarks(isStated: boolean) {
    await open('Maps', small.frames);
    await click('Dark current');
    await choose('Choose the darks of each exposure', ...darks(isStated));
  }

  async function darkCurrent() {
    await click('Fit the dark current');
    await waitFor(() => expect(mapsOf(workspace.work, 'dark-current')).toBeDefined());
    display.closeMap();
    return (await api.readMapsReport(mapsOf(workspace.work, 'dark-current').maps.file)).maps.dark_current.median;
  }

  it('each have their exposure beside them, and it moves with them', async () => {
    await chooseDarks(false);
    for (const seconds of [20, 1, 5]) await enter(`Exposure of dark_${seconds}s.h5`, `${seconds * 1000} ms`);
    await click('Move dark_20s.h5 up');
    await waitFor(() => expect(table()).toEqual([1, 20, 5].map((time) => `Exposure of dark_${time}s.h5 (s) ${time}`)));
    expect(await darkCurrent()).toBeCloseTo(3, 4);
  });

  it("show their headers' exposures, and say where a typed one differs", async () => {
    await chooseDarks(true);
    await waitFor(() => expect(table()).toEqual([1, 5, 20].map((time) => `Exposure of dark_${time}s.h5 (s) ${time}`)));
    await enter('Exposure of dark_20s.h5', '5');
    await sees('Its header says 20 s.');
    await click("Take the headers' exposures");
    expect(await darkCurrent()).toBeCloseTo(3, 4);
  });

  it('can be gain files', async () => {
    const gains = ['M1.bin', 'M2.bin', 'M3.bin'].map((file) => ({ file }));
    const changes = [];
    render(GainOrder, { jungfrau: { gains, isGainOrderStated: false }, set: (change) => changes.push(change) });
    await click('Move M1.bin down');
    expect(changes).toEqual([{ gains: [gains[1], gains[0], gains[2]] }]);
  });
});

describe('a data folder that has moved', () => {
  async function openAndMove(step: string) {
    const [from, to] = [join(scratch(), 'data'), join(scratch(), 'moved')];
    mkdirSync(join(from, 'maps'), { recursive: true });
    const frames = powderFile(join(from, 'ceria.h5'));
    const [dark, flat] = ['dark', 'flat'].map((name, level) => ({
      enabled: true,
      file: imageFile('float32', shape, () => level, join(from, 'maps', `${name}.h5`)),
    }));
    await open(step, frames, { dark, flat });
    await calibrator.run();
    await lookAtInputs();
    renameSync(from, to);
    return to;
  }
  const files = () => [recipe().series.files[0].file, recipe().dark.file.file, recipe().flat.file.file];

  it.each([
    ['Correct', 'dark.h5', 'maps/dark.h5'],
    ['Series', 'Open frames…', 'ceria.h5'],
  ])('is found whole from one file that is chosen in %s, and the fit stays current', async (step, button, chosen) => {
    const to = await openAndMove(step);
    await choose(button, join(to, chosen));
    expect(files()).toEqual(['ceria.h5', 'maps/dark.h5', 'maps/flat.h5'].map((name) => join(to, name)));
    await lookAtInputs();
    expect(standing()).toBe('current');
  });

  it('gives no namesake with other content, and that one does not hold up the others', async () => {
    const to = await openAndMove('Correct');
    const lost = recipe().flat.file.file;
    renameSync(
      imageFile('float32', shape, () => 2),
      join(to, 'maps/flat.h5'),
    );
    await choose('dark.h5', join(to, 'maps/dark.h5'));
    expect(files()).toEqual([join(to, 'ceria.h5'), join(to, 'maps/dark.h5'), lost]);
    await choose('flat.h5', join(to, 'maps/flat.h5'));
    await api.checkRecipe(recipe());
    expect(standing()).toBe('out-of-date');
  });
});

it.each(['uint8', 'uint16', 'int32'])(
  'offers levels of 0 to 255 to a TIFF of %s only if those are bytes',
  async (dtype) => {
    const file = join(scratch(), 'frame.tif');
    const pixels = new { uint8: Uint8Array, uint16: Uint16Array, int32: Int32Array }[dtype](24);
    native.writeTiff({ file, dtype, rows: 4, columns: 6, pixels });
    await open('Series', file);
    expect(text().includes('Levels')).toBe(dtype === 'uint8');
  },
);

it('leads from every setting that a message can name to a control of the window', async () => {
  await open(
    'Geometry',
    imageFile('uint16', [2, ...shape], () => 1),
    { flat: { enabled: true, file: ceria } },
  );
  await choose('Load a PONI…', textFile('g.poni', poniG()));
  // Only frames that have colours or channels have those sections.
  const settings = settingNames.filter((name) => placeOf(name) && !['component', 'channel'].includes(name));
  expect(settings.length).toBeGreaterThan(40);
  for (const setting of settings) {
    const place = placeOf(setting);
    goTo(place);
    await waitFor(() => expect(sought.place, setting).toBeUndefined());
    expect(document.activeElement.closest('section').getAttribute('aria-label'), setting).toBe(place.section);
  }
  expect(settingAtFault({ message: `${ceria}: cannot be read.` })).toBe('flat');
});
