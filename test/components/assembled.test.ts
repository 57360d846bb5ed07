// @vitest-environment happy-dom
// The assembled view, and the masks that are drawn on it.
import { cleanup, fireEvent, render, screen, waitFor } from '@testing-library/svelte';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it } from 'vitest';
import { formatRecipe, parseWork } from '../../electron/core/base/files/recipe-file.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { placementOf, twoThetaAt } from '../../electron/core/instrument/placement/placement.ts';
import { MaskLayer } from '../../electron/model/mask/pixel.ts';
import { workOf } from '../../electron/model/results/work.ts';
import AssembledButton from '../../renderer/assembled/AssembledButton.svelte';
import { api } from '../../renderer/bridge/api.ts';
import { maskTool } from '../../renderer/mask/mask-tool.svelte.ts';
import { openInputs, openWork } from '../../renderer/series/open.ts';
import PanelsSection from '../../renderer/series/PanelsSection.svelte';
import { display } from '../../renderer/viewer/display.svelte.ts';
import { workspace } from '../../renderer/workspace/workspace.svelte.ts';
import { imageFile } from '../support/fixtures.ts';
import { countOf, lambdaFolder } from '../support/lambda.ts';
import { rightAngle } from '../support/panels.ts';
import { scratch } from '../support/paths.ts';
import { edfOf, inputs, recipeFrom } from '../support/series.ts';
import { provideEngine } from './provider.ts';

provideEngine();
afterEach(cleanup);

const tints = [{ layer: 'drawn', colour: '#00ff00', opacity: 1 }];
const look = { scale: 'linear', colourMap: 'viridis', limits: null, reduction: 'largest', withRaw: false, tints };

/** Asks for the picture as the viewer does, a screen pixel for each cell. */
async function picture() {
  const viewport = { top: 0, left: 0, zoom: 1, width: 12, height: 23 };
  const request = { ...display.subject, ...look, withNumbers: true, viewport };
  display.picture.ask(request);
  await waitFor(() => expect(display.picture.answer?.request).toBe(request), { timeout: 30_000 });
  return display.picture.answer.result;
}

async function draw(mode, from, to) {
  const { length } = maskTool.steps;
  maskTool.choose(mode);
  const gesture = maskTool.press(from);
  gesture.move(to, { shiftKey: false });
  gesture.end(to);
  await waitFor(() => expect(maskTool.steps).toHaveLength(length + 1), { timeout: 30_000 });
}

/** As the command line gets them from the written recipe. */
async function drawnPixels() {
  const { maps } = await new Preparer().prepare(parseWork(formatRecipe(workspace.work.recipe), 'recipe').recipe);
  return [...maps.mask.keys()].filter((pixel) => maps.mask[pixel] & MaskLayer.drawn);
}

async function openAssembled(work) {
  await openWork(work);
  display.wantsAssembled = true;
  return picture();
}
const lambdaWork = () => workOf(recipeFrom({ series: { files: [lambdaFolder().folder] } }));

it('is offered for panels only, and shows each pixel in its place with its name', async () => {
  render(AssembledButton);
  await openInputs(inputs(imageFile('uint8', [23, 12], () => 1)));
  await picture();
  expect(screen.queryByRole('button')).toBeNull();

  await openWork(lambdaWork());
  await picture();
  await fireEvent.click(screen.getByRole('button', { name: 'Assembled' }));
  const { numbers } = await picture();
  expect([display.isAssembled, display.shape]).toEqual([true, [23, 12]]);
  const shown = (row, column) => numbers.values[12 * row + column];
  expect([shown(1, 1), shown(1, 2), shown(7, 5), shown(22, 9)]).toEqual([
    NaN,
    countOf(0, 0, 10),
    NaN,
    countOf(2, 0, 59),
  ]);
  const inspect = (row, column) => api.inspectPixel({ ...display.subject, row, column });
  expect(await inspect(9, 3)).toMatchObject({ panel: 'm2', row: 7, column: 3, shown: countOf(1, 0, 13) });
  expect(await inspect(7, 3)).toMatchObject({ panel: null });
});

it('masks the pixels of both panels under a shape across a gap, whatever the geometry becomes', async () => {
  await openAssembled(lambdaWork());
  await draw('rectangle', { row: 5, column: 1 }, { row: 9, column: 4 });
  const expected = [50, 51, 61, 62, 63];
  expect(await drawnPixels()).toEqual(expected);
  const { pixels } = await picture();
  const green = [...Array(23 * 12).keys()].filter(
    (cell) => pixels.subarray(4 * cell, 4 * cell + 3).join() === '0,255,0',
  );
  expect(green).toEqual([62, 63, 97, 98, 99]);

  maskTool.unmasks = true;
  await draw('rectangle', { row: 0, column: 3 }, { row: 23, column: 4 });
  maskTool.unmasks = false;
  expect(await drawnPixels()).toEqual([50, 61, 62]);
  workspace.undo();

  const frame = (top) => ({ origin: [top, 0, 0], rowAxis: [0, 1, 0], columnAxis: [1, 0, 0] });
  const panels = [0, 1, 2].map((n) => ({ top: 6 * n, left: 0, height: 6, width: 10, frame: frame(0.003 * n) }));
  const geometry = { ...rightAngle, detector: { pixelSize: [2e-4, 2e-4], panels } };
  workspace.edit({ geometry: recipeFrom({ series: { files: ['a'] }, geometry }).geometry });
  expect((await picture()).shape).toEqual([40, 6]);
  expect(await drawnPixels()).toEqual(expected);
});

it('draws rings and masks where the angles are, round to behind the sample', async () => {
  const frames = imageFile('uint8', rightAngle.detector.shape, () => 1);
  const recipe = recipeFrom({ series: { files: [frames] }, geometry: rightAngle });
  const { shape } = await openAssembled(workOf(recipe));
  const twoTheta = (100 * Math.PI) / 180;
  const outlines = await api.outlineAssembly({ recipe, frame: 0, device: 'cpu', rings: [twoTheta] });
  expect([outlines.projection, ...outlines.panels.map(({ name }) => name)]).toEqual(['stereographic', 'roof', 'front']);

  const isInside = ({ row, column }) => row > 0 && row < shape[0] && column > 0 && column < shape[1];
  maskTool.add({ kind: 'stroke', points: outlines.arcs.flat().filter(isInside), width: 2 });
  await waitFor(() => expect(maskTool.steps).toHaveLength(1), { timeout: 30_000 });
  const placement = placementOf(recipe.geometry, rightAngle.detector.shape);
  const masked = await drawnPixels();
  const offsets = masked.map((pixel) => Math.abs(twoThetaAt(placement, pixel >> 8, pixel & 255) - twoTheta));
  // A pixel of the roof takes up 0.0065 radians there, and the ring crosses all its columns.
  expect(Math.max(...offsets)).toBeLessThan(0.008);
  expect(new Set(masked.map((pixel) => pixel & 255)).size).toBe(256);

  const [from, to] = [
    { row: 0, column: 0 },
    { row: shape[0], column: shape[1] },
  ];
  expect(await api.measureRegion({ ...display.subject, from, to })).toMatchObject({ pixels: 2 * 256 * 256 });
});

it('reads files as panels on request, and the next ones of that detector too', async () => {
  const filesOf = (...names) => {
    const folder = scratch();
    for (const name of names) writeFileSync(join(folder, name), edfOf([1, 2]));
    return inputs(folder);
  };
  await openInputs(filesOf('a_ge1.edf', 'a_ge2.edf'));
  render(PanelsSection, workspace.work);
  const field = screen.getByRole('textbox', { name: 'Files in a frame' });
  await fireEvent.input(field, { target: { value: '2' } });
  await fireEvent.keyDown(field, { key: 'Enter' });
  await fireEvent.click(screen.getByRole('button', { name: 'Read as 2 panels' }));
  await waitFor(() => expect(workspace.series).toMatchObject({ frames: 1, rows: 2, parts: 2 }));

  await openInputs(filesOf('b_ge1.edf', 'b_ge2.edf'));
  expect(workspace.series).toMatchObject({ frames: 1, parts: 2 });
  await openInputs(filesOf('c_1.edf', 'c_2.edf'));
  expect(workspace.series).toMatchObject({ frames: 2, rows: 1 });
});
