// @vitest-environment happy-dom
// The window takes the files of other programs as the command line does.
import { expect, it } from 'vitest';
import { readWork } from '../../electron/core/base/files/recipe-file.ts';
import { poniImport } from '../../renderer/geometry/poni-import.svelte.ts';
import { maskImport } from '../../renderer/mask/mask-import.svelte.ts';
import { openWork } from '../../renderer/series/open.ts';
import { openAny } from '../../renderer/shell/open-any.ts';
import { notices } from '../../renderer/workspace/notices.svelte.ts';
import { workspace } from '../../renderer/workspace/workspace.svelte.ts';
import { imageFile, shapeG, textFile } from '../support/fixtures.ts';
import { recipeFile } from '../support/scenes.ts';
import { provideEngine } from './provider.ts';

provideEngine();
const frames = imageFile('uint16', shapeG, () => 5);
const recipe = () => workspace.work.recipe;

it.each([3, undefined])(
  'a dropped azimint.json brings its settings in one step of undo, with orientation %s',
  async (orientation) => {
    await openWork(readWork(recipeFile(frames)));
    const before = recipe();
    const poni = {
      dist: 0.1,
      poni1: 0.03,
      poni2: 0.06,
      detector: 'Detector',
      detector_config: { pixel1: 2e-4, pixel2: 2e-4, orientation },
    };
    const settings = { version: 5, poni, nbpt_rad: 77, polarization_description: [0.8, 0] };
    await openAny([{ file: textFile('azimint.json', JSON.stringify(settings)) }]);
    expect(notices.list.map(({ text }) => text).join()).toMatch(/also sets the binning and the polarization/);
    if (!orientation) poniImport.accept();
    expect(recipe()).toMatchObject({
      geometry: { pose: { distance: 0.1 } },
      integration: { bins: 77 },
      polarization: { enabled: true, factor: 0.8 },
    });
    workspace.undo();
    expect(recipe()).toEqual(before);
  },
);

it("GSAS-II's two files are dropped together, and take the pixel size of the Geometry step", async () => {
  await openWork(readWork(recipeFile(frames, { calibration: { pixelSize: [2e-4, 1e-4] } })));
  const controls = textFile('a.imctrl', 'distance:100\ncenter:[20, 30]\ntilt:0\nrotation:0\n');
  await openAny([{ file: textFile('a.immask', 'Polygons:[]\nPoints:[[5, 5, 2]]\n') }, { file: controls }]);
  maskImport.accept();
  expect(recipe()).toMatchObject({
    geometry: { source: controls, detector: { pixelSize: [2e-4, 1e-4] } },
    mask: { file: { file: expect.stringMatching(/immask$/) }, reading: { flipRows: false } },
  });
});
