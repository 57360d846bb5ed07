// @vitest-environment happy-dom
// What the user brings in while the series grows, or while its check comes to an end.
import { beforeEach, expect, it } from 'vitest';
import { readWork } from '../../electron/core/base/files/recipe-file.ts';
import { poniImport } from '../../renderer/geometry/poni-import.svelte.ts';
import { maskImport } from '../../renderer/mask/mask-import.svelte.ts';
import { openWork } from '../../renderer/series/open.ts';
import { workspace } from '../../renderer/workspace/workspace.svelte.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { recipeFile } from '../support/scenes.ts';
import { provideEngine } from './provider.ts';

provideEngine();
const ones = { file: imageFile('uint8', shapeG, () => 1) };
const unoriented = textFile('geometry.poni', poniG({ config: { orientation: undefined } }));

beforeEach(async () => {
  maskImport.pending = undefined;
  await openWork(readWork(recipeFile(imageFile('uint16', shapeG, () => 9))));
});

function growTwice() {
  for (const frames of [2, 3]) workspace.refresh({ ...workspace.series, frames });
}
const openOtherFrames = () => workspace.begin({ ...workspace.work, series: { ...workspace.series } });
const events = [
  { event: 'is kept when the series grows', happen: growTwice, isKept: true },
  { event: 'is dropped when other frames are opened', happen: openOtherFrames, isKept: false },
];

it.for(events)('a flat that is being loaded $event', async ({ happen, isKept }) => {
  const loading = workspace.editIfUsable(({ flat }) => ({ flat: { ...flat, enabled: true, file: ones } }));
  happen();
  await loading;
  expect(workspace.work.recipe.flat.file).toEqual(isKept ? ones : null);
});

it.for(events)('a mask that is being imported $event', async ({ happen, isKept }) => {
  const loading = maskImport.begin(ones);
  happen();
  await loading;
  expect(maskImport.pending?.file).toEqual(isKept ? ones : undefined);
});

it.for(events)("the question of a PONI's orientation $event", async ({ happen, isKept }) => {
  await poniImport.load(unoriented);
  happen();
  expect(poniImport.candidates).toHaveLength(isKept ? 2 : 0);
});
