import { promisify } from 'node:util';
import { deflate } from 'node:zlib';
import { fitOf, type Work } from '../../model/results/work.ts';
import { native } from '../base/native/addon.ts';
import { runNative } from '../base/native/run-native.ts';
import { mapsOfCorrection } from '../correct/corrections/applied.ts';
import { stageNames } from '../correct/corrections/jungfrau.ts';
import { detectorName } from '../correct/opening/recognise.ts';
import type { Prepared } from '../correct/prepared.ts';
import { Preparer } from '../correct/preparer.ts';
import { correctionOf } from '../correct/request.ts';
import { errorPixels, firstFrameStatistics } from '../frames/first-frame.ts';
import { formatHistory } from '../frames/formats/history.ts';
import { readFrame } from '../frames/read-frame.ts';
import { planOfFrame, selectFrames, shapeOf } from '../frames/series/series.ts';
import { withInputsChecked } from '../frames/stamps.ts';
import type { Snapshot } from './contents.ts';
import { figuresOf } from './figures.ts';
import { inputsOf } from './inputs.ts';
import { makePreview } from './preview.ts';

async function correctFirstFrame(prepared: Prepared): Promise<Float32Array> {
  const { series, recipe } = prepared;
  const [frame = 0] = selectFrames(series, recipe.series.frames).indices;
  const plan = planOfFrame(series, frame);
  const value = new Float32Array(series.rows * series.columns);
  await runNative(native.correct, { ...correctionOf(prepared, [{ id: 'cpu' }], [frame]), plan, outputs: { value } });
  return value;
}

/** The low byte of the frames' own NXmx masks, which says why a pixel is in them. */
async function maskReasons({ series }: Prepared): Promise<Uint8Array | undefined> {
  let reasons: Uint8Array | undefined;
  for (const plan of series.ownMasks) {
    const bits = await readFrame(plan);
    reasons ??= new Uint8Array(bits.length);
    for (let i = 0; i < bits.length; i++) if (bits[i]) reasons[i] = (reasons[i] ?? 0) | Number(bits[i]);
  }
  return reasons;
}

/** Those that come from files, since the recipe gives the others again. */
function storedMapsOf({ corrections, maps: { mask } }: Prepared): Snapshot['maps'] {
  const entries = corrections.flatMap((applied): [string, Float32Array][] => {
    const { effect, needs } = applied;
    if (!('jungfrau' in effect)) return needs.includes('files') ? mapsOfCorrection(applied) : [];
    // The pedestals are maps of their own, so that they can be compared.
    return stageNames.map((name, stage) => [
      `pedestal_${name}`,
      effect.jungfrau.pedestals.subarray(stage * mask.length, (stage + 1) * mask.length),
    ]);
  });
  return Object.fromEntries(entries);
}

/** `alsoRead` are files that a job read and that the recipe does not name. */
export async function takeSnapshot(work: Work, alsoRead: string[] = []): Promise<Snapshot> {
  // A preparer that remembers nothing, so that the maps are those of the files whose hashes are taken.
  const prepared = await new Preparer().prepare(work.recipe);
  const fit = fitOf(work);
  const { recipe, results } = await withInputsChecked({
    ...work,
    results: work.results.filter((result) => !result.fitted || result === fit),
  });
  const { series, recognised, validity } = prepared;
  const { mask } = prepared.maps;
  const firstFrame = await correctFirstFrame(prepared);
  const errors = await errorPixels(series, validity);
  return {
    recipe,
    results,
    notices: prepared.notices,
    series: series.name,
    detector: detectorName(series, recognised) ?? null,
    serialNumber: series.header.serialNumber?.value ?? null,
    simulated: series.simulated,
    shape: shapeOf(series),
    header: series.header,
    dtype: series.dtype,
    frames: series.frames,
    history: series.history && formatHistory(series.history),
    packedMask: await promisify(deflate)(mask),
    unmaskedErrors: (await firstFrameStatistics(series, validity, mask))?.error ?? 0,
    inputs: inputsOf(prepared, { recipe, results }, alsoRead),
    figures: figuresOf(prepared, { recipe, results }, firstFrame, errors),
    maps: { ...storedMapsOf(prepared), errors, reasons: await maskReasons(prepared) },
    preview: makePreview(firstFrame, shapeOf(series)),
  };
}
