// A series' sums, part by part. Those of the earlier parts wait on the disk, so that memory holds only one set.
import { readdirSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { FiducialError } from '../../../model/errors.ts';
import { noticesOf } from '../../../model/notice.ts';
import type { Context } from '../../base/context.ts';
import { bytesOf } from '../../base/files/hashing.ts';
import { describeSystemError } from '../../base/files/system-errors.ts';
import { native } from '../../base/native/addon.ts';
import { runNative } from '../../base/native/run-native.ts';
import type { Prepared } from '../../correct/prepared.ts';
import { planOfFrames, type FrameSelection } from '../../frames/series/series.ts';
import { frameByFrame, inOneGo, type Parts } from '../../parts/course.ts';
import { guessSeconds } from '../../parts/guess-seconds.ts';
import { gather, type Gathered, type Wanted } from './gather.ts';
import { sumOfPartials } from './partials.ts';
import { wordsPerPixel, type Totals } from './totals.ts';

export type PartsContext = Context & { parts?: Parts };

const pixelsInBand = 1 << 18;
/** To read, add, write and flush one pixel's sums. */
const secondsToKeepPixel = 1e-7;

const nameAt = (frames: number): string => `sums-${frames}`;

function bandsOf({ moments, dtype }: Totals): BigUint64Array[] {
  const words = pixelsInBand * wordsPerPixel(dtype);
  return Array.from({ length: Math.ceil(moments.length / words) }, (_, at) =>
    moments.subarray(at * words, Math.min(moments.length, (at + 1) * words)),
  );
}

async function addKept(totals: Totals, file: string): Promise<void> {
  const room = new BigUint64Array(pixelsInBand * wordsPerPixel(totals.dtype));
  const handle = await open(file);
  try {
    for (const total of bandsOf(totals)) {
      const part = room.subarray(0, total.length);
      const { bytesRead } = await handle.read(bytesOf(part));
      if (bytesRead < part.byteLength) throw new FiducialError('unreadable-file', `${file}: is cut short.`);
      await runNative(native.mergeMoments, { dtype: totals.dtype, total, part });
    }
  } finally {
    await handle.close();
  }
}

async function keepSums(totals: Totals, file: string): Promise<void> {
  try {
    const handle = await open(file, 'w');
    try {
      for (const band of bandsOf(totals)) await handle.appendFile(bytesOf(band));
    } finally {
      await handle.close();
    }
  } catch (error) {
    throw describeSystemError(error, 'cannot-write', file, 'cannot be written');
  }
}

function together(earlier: Gathered | undefined, now: Gathered): Gathered {
  const shares = now.shares.map(({ frames, failure }, device) => ({
    frames: frames + (earlier?.shares[device]?.frames ?? 0),
    failure: failure ?? earlier?.shares[device]?.failure,
  }));
  return { ...now, shares, notices: noticesOf(earlier?.notices, now.notices) };
}

/** As `gather`, for a selection that may be long. */
export async function gatherInParts(
  prepared: Prepared,
  { plan, indices }: FrameSelection,
  wanted: Wanted,
  context: PartsContext,
): Promise<Pick<Gathered, 'totals' | 'median' | 'clipped' | 'notices' | 'shares'>> {
  const { series } = prepared;
  const course = (context.parts ?? inOneGo).begin<undefined>({
    ...{ prepared, ...frameByFrame(indices) },
    seconds: guessSeconds(series, context.devices, { frames: indices.length }),
    secondsToKeep: plan.rows * plan.columns * secondsToKeepPixel,
    indivisible: wanted.clip ? 'the clipped mean' : wanted.median ? 'the median' : undefined,
  });
  const partials = course.madeElsewhere?.map(({ file }) => file);
  if (partials) return { totals: await sumOfPartials(partials, context), notices: [], shares: [] };

  const folder = course.keep?.folder;
  let gathered: Gathered | undefined;
  await course.run(context, async ({ start, end, ...control }) => {
    const frames = indices.slice(start, end);
    const own = frames.length === indices.length ? plan : planOfFrames(series, frames);
    const into = gathered?.totals;
    into?.moments.fill(0n);
    gathered = together(gathered, await gather(prepared, own, { ...wanted, frames, into }, { ...context, ...control }));
    if (folder === undefined) return { note: undefined };
    if (start > 0) await addKept(gathered.totals, join(folder, nameAt(start)));
    for (const name of readdirSync(folder))
      if (name.startsWith('sums-') && name !== nameAt(start)) rmSync(join(folder, name));
    if (end < indices.length) await keepSums(gathered.totals, join(folder, nameAt(end)));
    return { note: undefined, files: [nameAt(end)], supersedes: true };
  });
  if (!gathered) throw new Error('A series has at least one part.');
  return gathered;
}
