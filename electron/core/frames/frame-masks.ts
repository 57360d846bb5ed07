// Masks that differ from frame to frame. The kernels take one mask, so such pixels reach them as an error value.
import type { Dtype } from '../../model/series.ts';
import { native } from '../base/native/addon.ts';
import type { Marking } from '../base/native/file-types.ts';
import type { OwnMask } from './formats/format.ts';
import { readFrame } from './read-frame.ts';
import { nxmxRejectingBits, readBitmap } from './read-mask.ts';
import type { Series } from './series/series.ts';
import { isFloat, typeRanges } from './series/validity.ts';

/** Of more files than this, an even sample is compared. */
const mostCompared = 64;

/** Narrow integers need all their values, and are widened. The others have one that means an error anyway. */
function markingFor(storedType: Dtype): Marking {
  const [least, most] = typeRanges[storedType];
  if (isFloat(storedType)) return { storedType, dtype: storedType, marker: NaN };
  if (most < 2 ** 16) return { storedType, dtype: 'int32', marker: least - 1 };
  return { storedType, dtype: storedType, marker: least < 0 ? least : 2 ** 32 - 1 };
}

/** JUNGFRAU's words have to stay 16 bits wide, and this one is an error among them. */
export const markingOfWords: Marking = { storedType: 'uint16', dtype: 'uint16', marker: 0xffff };

async function unionOf(masks: OwnMask[], pixels: number): Promise<Uint8Array> {
  const union = new Uint8Array(pixels);
  for (const mask of masks)
    native.paintMask({ mask: union, set: 1, where: { mask: await readBitmap(mask, nxmxRejectingBits), layers: 1 } });
  return union;
}

/** It keeps its bits, which say why a pixel is in it. */
async function within(mask: OwnMask, common: Uint8Array): Promise<OwnMask> {
  const frames = await readFrame(mask);
  const [bytes, size] = [new Uint8Array(frames.buffer), frames.BYTES_PER_ELEMENT];
  for (let at = 0; at < bytes.length; at++) if (bytes[at] && !common[Math.floor(at / size)]) bytes[at] = 0;
  return { ...mask, stretches: [{ file: '', source: { kind: 'memory', frames }, first: 0, count: 1 }] };
}

/** Undefined where all sets mask the same pixels. */
async function commonTo([first = [], ...others]: OwnMask[][], pixels: number): Promise<Uint8Array | undefined> {
  if (others.length === 0) return undefined;
  const own = await unionOf(first, pixels);
  let common: Uint8Array | undefined;
  for (const masks of others) {
    const other = await unionOf(masks, pixels);
    if (Buffer.compare(own, other) !== 0) common = (common ?? own).map((isMasked, at) => isMasked & (other[at] ?? 0));
  }
  return common;
}

/** Leaves in `ownMasks` what holds for all frames. Where that is not all, the series gets a `marking`. */
export async function settleFrameMasks(series: Series): Promise<void> {
  // A file without a mask goes by the others'.
  const masked = (series.format === 'HDF5' ? series.masksOfFiles() : []).filter(
    ({ ownMasks, channelMasks, hasFrameMasks }) => ownMasks.length > 0 || Boolean(channelMasks ?? hasFrameMasks),
  );
  if (masked.length === 0) return;
  const step = Math.ceil(masked.length / mostCompared);
  const sets = masked
    .filter((_, at) => at % step === 0 || at === masked.length - 1)
    .flatMap(({ ownMasks, channelMasks }) => channelMasks ?? [ownMasks]);
  const [first = []] = sets;
  const common = await commonTo(sets, series.rows * series.columns);
  series.ownMasks = common ? await Promise.all(first.map((mask) => within(mask, common))) : first;
  if (common || masked.some(({ hasFrameMasks }) => hasFrameMasks)) series.marking = markingFor(series.dtype);
}
