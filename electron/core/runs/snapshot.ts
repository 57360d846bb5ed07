import { promisify } from 'node:util';
import { deflate } from 'node:zlib';
import { Flag } from '../../contract/pixel.ts';
import { correctionOf } from '../correction/request.ts';
import { bitmapOf } from '../masks/compose.ts';
import { native } from '../native/module.ts';
import { runJob } from '../native/run-job.ts';
import type { Prepared } from '../recipe/preparer.ts';
import { planOfFrame, selectFrames, shapeOf } from '../series/series.ts';
import { detectorName, firstFrameStatistics } from '../series/survey.ts';
import { readFrame } from '../view/read-frame.ts';
import type { Snapshot } from './contents.ts';
import { figuresOf } from './figures.ts';
import { inputsOf } from './inputs.ts';
import { makePreview } from './preview.ts';

/** What a job adds to its recipe. */
export interface Findings {
  results?: object;
  /** Those that decide the output and are not part of the recipe. */
  flags?: string[];
  maps?: Snapshot['maps'];
  /** Files that were read and that the recipe does not name. */
  inputs?: string[];
}

async function correctFirstFrame(prepared: Prepared): Promise<Float32Array> {
  const { series, recipe } = prepared;
  const plan = planOfFrame(series, selectFrames(series, recipe.series.frames).indices[0] ?? 0);
  const value = new Float32Array(series.rows * series.columns);
  await runJob(native.correct, { ...correctionOf(prepared, [{ id: 'cpu' }]), plan, outputs: { value } });
  return value;
}

/** 1 where the first frame holds an error value, masked or not. That is how a PILATUS marks its bad pixels. */
async function errorPixels({ series, validity }: Prepared): Promise<Uint8Array | undefined> {
  const flags = new Uint8Array(series.rows * series.columns);
  if (!(await firstFrameStatistics(series, validity, undefined, flags))?.error) return undefined;
  return bitmapOf({ mask: flags, layers: Flag.error });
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

/** JUNGFRAU's three, as maps of their own so that they can be compared. */
function pedestalsOf({ maps: { jungfrau, mask } }: Prepared): Snapshot['maps'] {
  const plane = (stage: number): Float32Array | undefined =>
    jungfrau?.pedestals.subarray(stage * mask.length, (stage + 1) * mask.length);
  return { pedestal_G0: plane(0), pedestal_G1: plane(1), pedestal_G2: plane(2) };
}

export async function takeSnapshot(prepared: Prepared, findings: Findings = {}): Promise<Snapshot> {
  const { recipe, series, survey, validity } = prepared;
  const { mask, dark, darkVariance, flat, flatVariance } = prepared.maps;
  const firstFrame = await correctFirstFrame(prepared);
  const errors = await errorPixels(prepared);
  return {
    recipe,
    series: series.name,
    detector: detectorName(series, survey) ?? null,
    serialNumber: series.header.serialNumber?.value ?? null,
    simulated: series.simulated,
    shape: shapeOf(series),
    header: series.header,
    dtype: series.dtype,
    frames: series.frames,
    packedMask: await promisify(deflate)(mask),
    unmaskedErrors: (await firstFrameStatistics(series, validity, mask))?.error ?? 0,
    inputs: inputsOf(prepared, findings.inputs),
    figures: figuresOf(prepared, firstFrame, errors),
    results: { ...findings.results },
    flags: findings.flags ?? [],
    maps: {
      ...findings.maps,
      ...pedestalsOf(prepared),
      dark,
      darkVariance,
      flat,
      flatVariance,
      errors,
      reasons: await maskReasons(prepared),
    },
    preview: makePreview(firstFrame, shapeOf(series)),
  };
}
