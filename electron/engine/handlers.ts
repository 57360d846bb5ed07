import type { EngineCalls, Input, Output } from '../contract/calls.ts';
import type { Device, DeviceList } from '../contract/devices.ts';
import type { FrameRequest } from '../contract/view.ts';
import { requireFrameType } from '../core/correction/request.ts';
import { writeCorrected } from '../core/correction/write-corrected.ts';
import { writeDemo } from '../core/demo/write-demo.ts';
import { findDevices, listDevices } from '../core/devices/devices.ts';
import { exportForPyfai } from '../core/exports/pyfai.ts';
import { readPoni } from '../core/formats/poni-reader.ts';
import { traceGuides } from '../core/geometry/guides.ts';
import type { JobOptions } from '../core/native/run-job.ts';
import { Preparer } from '../core/recipe/preparer.ts';
import { readRecipe } from '../core/recipe/recipe-file.ts';
import { calibrationOf, takeSnapshot } from '../core/runs/snapshot.ts';
import { shapeOf, summarise } from '../core/series/series.ts';
import { detectorName } from '../core/series/survey.ts';
import { FrameEvaluator, type EvaluatedFrame } from '../core/view/frame-evaluator.ts';
import { inspectPixel } from '../core/view/inspect-pixel.ts';
import { renderPicture } from '../core/view/picture.ts';

export type Handlers = {
  [Name in keyof EngineCalls]: (
    input: Input<EngineCalls[Name]>,
    job: JobOptions,
  ) => Output<EngineCalls[Name]> | Promise<Output<EngineCalls[Name]>>;
};

// All of the engine's state is a cache, so a new engine carries on where a crashed one stopped.
const preparer = new Preparer();
const frames = new FrameEvaluator(preparer);
let deviceList: Promise<DeviceList> | undefined;

const probedDevices = (): Promise<DeviceList> => (deviceList ??= listDevices());
const deviceWithId = (id: string): Promise<Device[]> => findDevices([id], probedDevices);

async function evaluate(request: FrameRequest): Promise<EvaluatedFrame> {
  // The drivers are loaded here only once they have survived the probe.
  if (request.device !== 'cpu') await deviceWithId(request.device);
  return frames.evaluate(request);
}

export const handlers: Handlers = {
  listDevices: probedDevices,
  readRecipe,
  readPoni,

  async openSeries(files) {
    const { series, survey } = await preparer.open(files, { afresh: true });
    requireFrameType(series);
    return summarise(series, detectorName(series, survey));
  },

  async checkRecipe(recipe) {
    await preparer.prepare(recipe);
    return undefined;
  },

  renderView: async (request) => renderPicture(await evaluate(request), request),
  inspectPixel: async (request) => inspectPixel(await evaluate(request), request.row, request.column),

  async traceGuides(request) {
    const { prepared, value } = await evaluate(request);
    return traceGuides(request.geometries, shapeOf(prepared.series), value);
  },

  writeDemo: async (directory) => readRecipe((await writeDemo(directory, true)).recipe),
  takeSnapshot: async (recipe) => takeSnapshot(await preparer.prepare(recipe)),
  writeExport: ({ snapshot, ...options }) => exportForPyfai(calibrationOf(snapshot), options),

  async writeCorrected({ recipe, device, file }, job) {
    const prepared = await preparer.prepare(recipe);
    const devices = await deviceWithId(device);
    const { missingFrames } = await writeCorrected(prepared, {
      ...job,
      file,
      devices,
      planes: ['value', 'variance', 'flags'],
    });
    const warnings = missingFrames.length > 0 ? [`${missingFrames.length} frames have no data and were left out.`] : [];
    return { files: { series: file }, lost: [], warnings };
  },
};
