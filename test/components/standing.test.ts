// @vitest-environment happy-dom
import { cleanup, fireEvent, render, screen, waitFor } from '@testing-library/svelte';
import { afterEach, beforeAll, beforeEach, expect, it } from 'vitest';
import { readWork } from '../../electron/core/base/files/recipe-file.ts';
import { warning } from '../../electron/model/notice.ts';
import { evidenceOf } from '../../electron/model/results/standing.ts';
import NoticeList from '../../renderer/common/NoticeList.svelte';
import ExportDialog from '../../renderer/export/ExportDialog.svelte';
import GeometryPanel from '../../renderer/geometry/GeometryPanel.svelte';
import { calibrator } from '../../renderer/geometry/calibration.svelte.ts';
import { openWork } from '../../renderer/series/open.ts';
import { workspace } from '../../renderer/workspace/workspace.svelte.ts';
import { powderFile, recipeFile } from '../support/scenes.ts';
import { provideEngine } from './provider.ts';

let fitted;
const exports = [];

beforeAll(async () => {
  provideEngine({ exportCalibration: (request) => (exports.push(request), null) });
  await openWork(readWork(recipeFile(powderFile())));
  await calibrator.run();
  fitted = workspace.work;
});
beforeEach(() => workspace.begin(fitted));
afterEach(cleanup);

const text = () => document.body.textContent.replace(/\s+/g, ' ');

it('shows the residual and σ of a current fit, and neither once it is out of date', async () => {
  const { rerender } = render(GeometryPanel, workspace.work);
  expect(text()).toMatch(/rings of CeO2, 0\.\d+ px RMS.*±/);

  calibrator.edit({ excludedLines: [1] });
  await rerender(workspace.work);
  expect(text()).toContain('out of date: the choice of rings changed');
  expect(text()).not.toMatch(/px RMS|±/);

  await fireEvent.click(screen.getByRole('button', { name: 'Fit again' }));
  await waitFor(() => expect(evidenceOf(workspace.work).residuals?.rings.map(({ line }) => line)).not.toContain(1), {
    timeout: 60_000,
  });
});

it('exports what is out of date only once the user allows it', async () => {
  calibrator.edit({ wavelength: 6e-11 }, '', { wavelength: 6e-11 });
  const { work } = workspace;
  render(ExportDialog, { source: { work }, title: 'Export', work });
  const anyway = await screen.findByRole('checkbox', { name: /^Export anyway/ }, { timeout: 60_000 });
  const button = () => screen.getByRole<HTMLButtonElement>('button', { name: /^Export for pyFAI/ });
  expect(button().disabled).toBe(true);

  await fireEvent.click(anyway);
  await fireEvent.click(button());
  await waitFor(() => expect(exports).toMatchObject([{ allowed: ['out-of-date'] }]));
});

it("leads from a message to its setting's field", async () => {
  render(NoticeList, { failure: { message: 'It states no wavelength.', setting: 'wavelength' } });
  await fireEvent.click(screen.getByRole('button', { name: 'Go to Calibration' }));
  expect(workspace.step).toBe('Geometry');
  render(GeometryPanel, workspace.work);
  await waitFor(() => expect(document.activeElement.getAttribute('aria-label')).toBe('Wavelength'));
});

it("shows a file's name as text, without its folder", () => {
  render(NoticeList, { notices: [warning('flat-applied', 'is odd.', { file: '/data/<b>x.h5' })] });
  expect(text()).toContain('<b>x.h5: is odd.');
  expect(text()).not.toContain('/data');
});
