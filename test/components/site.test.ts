// @vitest-environment happy-dom
import { click, control, idle, open, recipe, sees, show } from './panel.ts';
import { fireEvent, waitFor } from '@testing-library/svelte';
import { beforeAll, expect, it } from 'vitest';
import { exporting } from '../../renderer/export/exports.svelte.ts';
import { site } from '../../renderer/workspace/site.svelte.ts';
import { textFile } from '../support/fixtures.ts';
import { smallInputs } from '../support/runs.ts';

const { frames } = smallInputs();
const select = async (name: string, option: string) => {
  const list = await control('combobox', name);
  const chosen = [...list.querySelectorAll('option')].find(({ textContent }) => textContent === option);
  await fireEvent.change(list, { target: { value: chosen.value } });
  await idle();
};

async function useSite(pixelSize: number) {
  process.env.FIDUCIAL_SITE_FILE = textFile(
    'site.yaml',
    `exports: [{format: dials, mirror: false}, {format: pyfai, imageFormat: edf}]
detectors: {Ours: {shape: [4, 6], pixelSize: ${pixelSize}}}
calibrants: {Lot 7: {spacings: [2, 3]}}`,
  );
  await site.load();
}
beforeAll(() => useSite(75));

it("copies the site's calibrant into the recipe", async () => {
  await open('Geometry', frames);
  await select('Calibrant', 'Lot 7');
  await waitFor(() =>
    expect(recipe().calibration.calibrant).toMatchObject({ name: 'Lot 7', lines: [{ spacing: 3 }, { spacing: 2 }] }),
  );
});

it("opens the export with the site's settings, which hold for their own format alone", async () => {
  await open('Series', frames);
  exporting.isChoosing = true;
  expect((await control('radio', 'DIALS')).checked).toBe(true);
  expect(exporting.settings).toEqual({ format: 'dials', mirror: false });
  await click('XDS', 'radio');
  expect(exporting.settings).toEqual({ format: 'xds' });
  await click('pyFAI', 'radio');
  expect(exporting.settings).toEqual({ format: 'pyfai', imageFormat: 'edf' });
});

it("keeps its copy of the site's detector, and says when the site's is another", async () => {
  const detector = { name: 'Ours', shape: [4, 6], module: [4, 6], gap: [0, 0], pixelSize: 75e-6 };
  await open('Series', frames, { series: { files: [frames], detector } });
  expect((await control('combobox', 'Detector model')).value).toBe('Ours');
  await useSite(150);
  await show('Series');
  await sees('This is the Ours as the work took it from a site file');
  expect(recipe().series.detector).toEqual(detector);
});
