// The same frames integrated as one flat detector, and as 32 panels that are each turned and tilted.
import { join } from 'node:path';
import { table } from '../../../electron/cli/output.ts';
import { integrateFrames, integrateSeries } from '../../../electron/core/analysis/integration/integrate.ts';
import { makeMatrix } from '../../../electron/core/analysis/integration/matrix.ts';
import { Preparer } from '../../../electron/core/correct/preparer.ts';
import { planOfFrame } from '../../../electron/core/frames/series/series.ts';
import { readPoni } from '../../../electron/core/instrument/files/poni-reader.ts';
import { runJob } from '../../../electron/core/jobs/run-job.ts';
import { workOf } from '../../../electron/model/results/work.ts';
import { scratch } from '../../support/paths.ts';
import { recipeFrom } from '../../support/series.ts';
import { eiger4m } from '../series.ts';
import { digits, median, medianMs, timeSeries } from '../timing.ts';

const [down, across] = [8, 4];
const rounds = 5;

/** They fill the array, so both detectors have the same pixels. Every other one is mounted upside down. */
function panelsOver([rows, columns]) {
  const edge = (at, count, length) => Math.round((at * length) / count);
  return Array.from({ length: down * across }, (_, panel) => {
    const [i, j] = [Math.floor(panel / across), panel % across];
    const [top, left] = [edge(i, down, rows), edge(j, across, columns)];
    const wobble = (turns) => Math.sin(turns * (panel + 1));
    return {
      ...{ top, left, height: edge(i + 1, down, rows) - top, width: edge(j + 1, across, columns) - left },
      adjustment: {
        ...{ rotation: ((i + j) % 2) * Math.PI + 0.05 * wobble(1), shiftNormal: 2e-3 * wobble(2) },
        ...{ tiltRows: 0.1 * wobble(3), tiltColumns: 0.1 * wobble(5) },
      },
    };
  });
}

async function measureOnce(device, recipe, frames) {
  const prepare = () => new Preparer().prepare(recipe, { forPatterns: true });
  const prepared = await prepare();
  const job = { prepared, matrix: await makeMatrix(prepared), devices: [device] };
  const file = join(scratch(), 'patterns.h5');
  const request = { job: 'integrate', work: workOf(recipe), out: { file, overwrite: true } };
  return {
    mapsMs: await medianMs(prepare, 1),
    matrixMs: await medianMs(() => makeMatrix(prepared), 1),
    msPerFrame: (await timeSeries(frames, 1, (options) => integrateSeries({ ...job, ...options }, file))).msPerFrame,
    wholeMs: await medianMs(() => runJob(request, { deviceIds: [device.id], records: 'nothing' }), 1),
    pixels: (await integrateFrames(job, planOfFrame(prepared.series, 0))).count.reduce((a, b) => a + b),
  };
}

async function measureOn(device) {
  const { file, poni, frames } = eiger4m({ device });
  const settings = {
    series: { files: [file] },
    polarization: { enabled: true, factor: 0.99 },
    integration: { bins: 2000 },
  };
  const flat = recipeFrom({ ...settings, geometry: readPoni(poni).geometry });
  const { detector } = flat.geometry;
  const geometry = { ...flat.geometry, detector: { ...detector, panels: panelsOver(detector.shape) } };
  const recipes = { flat, panels: recipeFrom({ ...settings, geometry }) };
  // In turn, so that whatever else the machine does slows both alike.
  const taken = { flat: [], panels: [] };
  for (let round = 0; round < rounds; round++) {
    for (const [name, recipe] of Object.entries(recipes)) taken[name].push(await measureOnce(device, recipe, frames));
  }
  const [ofFlat, ofPanels] = Object.values(taken).map((all) =>
    Object.fromEntries(Object.keys(all[0]).map((key) => [key, median(all.map((each) => each[key]))])),
  );
  if (!(Math.abs(ofPanels.pixels / ofFlat.pixels - 1) < 1e-3)) {
    throw new Error(
      `On ${device.name}, the panels have ${ofPanels.pixels} pixels in bins, and the flat one ${ofFlat.pixels}.`,
    );
  }
  return { device, frames, flat: ofFlat, panels: ofPanels };
}

export async function measure({ devices }) {
  const results = [];
  for (const device of devices) results.push(await measureOn(device));
  return { results };
}

const titles = {
  msPerFrame: 'steady pace, a frame',
  wholeMs: 'the whole job',
  mapsMs: 'opening and the maps',
  matrixMs: 'making the matrix',
};

export function describe({ results }) {
  const describeOne = ({ device, frames, flat, panels }) => [
    `${device.name} (${device.id}), ${frames} frames of a simulated EIGER2 4M`,
    ...table([
      ['', 'flat', `${down * across} panels`, 'ratio'],
      ...Object.entries(titles).map(([key, title]) => [
        title,
        ...[flat, panels].map((figures) => `${digits(figures[key])} ms`),
        digits(panels[key] / flat[key]),
      ]),
    ]),
  ];
  return results.map((result) => describeOne(result).join('\n')).join('\n\n');
}
