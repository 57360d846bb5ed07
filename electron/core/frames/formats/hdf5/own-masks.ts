// A file's own masks: one for all its frames, or one for each frame, channel or module.
import { resolve } from 'node:path';
import { conflict, warning, type Notice } from '../../../../model/notice.ts';
import type { FrameMask, FramePlan, Hdf5File } from '../../../base/native/file-types.ts';
import { product, stackShapeOf } from '../array-shape.ts';
import { countFrames, type Images, type OwnMask, type Stretch } from '../format.ts';
import { checkStretches, isUnchecked } from '../stretches.ts';
import { childPaths } from './access.ts';
import type { Channels } from './channels.ts';
import type { Stack } from './stack-types.ts';
import { stackIn } from './stack.ts';

interface FileMask extends Omit<FrameMask, 'shift'> {
  isPerFrame: boolean;
}

export interface MaskedFile {
  opened: Hdf5File;
  file: string;
  /** The group. */
  detector: string;
  frames: Stack;
  channels: Channels;
  isGrowing: boolean;
  /** Takes those of the masks. */
  sideFiles: Set<string>;
}

/** With the channel whose group holds it, where all channels are read in turn. */
function maskPaths({ opened, detector, channels }: MaskedFile): { dataset: string; channel?: number }[] {
  const masksIn = (group: string): string[] =>
    childPaths(opened, detector + group).filter((path) => /\/pixel_mask(_\d+)?$/.test(path));
  const names = channels.namesRead;
  return [
    ...['', '/detectorSpecific'].flatMap(masksIn).map((dataset) => ({ dataset })),
    ...names.flatMap((name, channel) =>
      masksIn(`/${name}_channel`).map((dataset) => ({ dataset, ...(names.length > 1 && { channel }) })),
    ),
  ];
}

/** A text says why it cannot be used. */
function planOf(
  { opened, file, frames, sideFiles }: MaskedFile,
  dataset: string,
  channel?: number,
): FramePlan | string {
  const stack = stackIn(opened, { file, dataset }, { sparse: true, depth: 1, channelOf: () => channel });
  if ('absent' in stack) return stack.absent;
  const { dtype, rows, columns, samples = 1 } = stack;
  if (rows !== frames.rows || columns !== frames.columns)
    return `it is ${rows} × ${columns} and the frames are ${frames.rows} × ${frames.columns}`;
  const { stretches, linkedFiles } = checkStretches(stack.stretches);
  for (const each of [...stack.files, ...linkedFiles, opened.node(dataset)?.otherFile ?? file])
    sideFiles.add(resolve(each));
  const [missing] = stretches.flatMap((stretch) => ('missing' in stretch ? stretch.missing : []));
  if (missing !== undefined || samples > 1) return missing ?? 'it has several samples for each pixel';
  return { dtype, rows, columns, stretches: stretches.filter((stretch) => 'source' in stretch) };
}

/** How a mask with these axes before its images goes with the frames. Undefined where it does not. */
function pairings(
  { frames, channels, isGrowing }: MaskedFile,
  leading: number[],
): (Omit<FileMask, 'images'> & { takes?: number })[] | undefined {
  const { count, picked, inTurn: repeat } = channels;
  const [images, moments] = [product(leading), frames.frames / repeat];
  // A stack of one image may be the first of many.
  if (images === 1) return [{ repeat, isPerFrame: isGrowing && leading.length > 0 && moments === 1 }];
  const hasChannelAxis = count > 1 && leading.at(-1) === count;
  // NXmx's first axis counts the frames, so that reading comes first.
  const isByChannel = hasChannelAxis && (leading.length > 1 || images !== moments || channels.arePanels);
  const perFrame = isByChannel ? images / count : images;
  if (!isByChannel && images === frames.frames) return [{ repeat: 1, isPerFrame: true }];
  if (perFrame !== 1 && perFrame !== moments && !isGrowing) return undefined;
  const isPerFrame = perFrame > 1;
  if (!isByChannel || picked !== undefined) return [{ repeat, isPerFrame, takes: isByChannel ? picked : undefined }];
  if (isPerFrame) return [{ repeat: 1, isPerFrame }];
  return Array.from({ length: count }, (_, channel) => ({ repeat, isPerFrame, channel, takes: channel }));
}

function masksOf(within: MaskedFile): { masks: FileMask[]; notices: Notice[] } {
  const { opened, file, frames } = within;
  const masks: FileMask[] = [];
  const notices: Notice[] = [];
  for (const { dataset, channel } of maskPaths(within)) {
    const { shape = [1, 1], dtype = 'uint32' } = opened.node(dataset) ?? {};
    const isPlaceholder = shape.length < 2 || shape.includes(0);
    if (isPlaceholder) continue;
    const { leading, rows, columns } = stackShapeOf(shape, dtype);
    const fits = rows === frames.rows && columns === frames.columns;
    const paired = pairings(within, fits ? leading : []);
    if (!paired) {
      const text = `its mask ${dataset} holds ${product(leading)} images for ${frames.frames} frames, so it cannot be used.`;
      notices.push(conflict('own-mask-unused', text, { file }));
    }
    for (const { takes, ...pairing } of paired ?? []) {
      const images = planOf(within, dataset, takes);
      if (typeof images !== 'string') masks.push({ channel, ...pairing, images });
      else notices.push(warning('own-mask-unused', `its mask ${dataset} is not used: ${images}.`, { file }));
    }
  }
  return { masks, notices };
}

/** `start` is the number in the file of the first of these frames. Those from `end` on have no mask yet. */
function withMasks(stretches: Stretch[], masks: FileMask[], end: number, start = 0): Stretch[] {
  let next = start;
  return stretches.flatMap((stretch): Stretch[] => {
    const [first, count] = [next, Math.min(stretch.count, end - next)];
    next += stretch.count;
    if (count <= 0) return [];
    if ('missing' in stretch) return [{ ...stretch, count }];
    if (!isUnchecked(stretch))
      return [{ ...stretch, count, masks: masks.map((mask) => ({ ...mask, shift: first - stretch.first })) }];
    const check = (): ReturnType<typeof stretch.check> => {
      const found = stretch.check();
      return { ...found, stretches: withMasks(found.stretches, masks, end, first) };
    };
    return [{ count, check }];
  });
}

type Masks = Pick<Images, 'stretches' | 'ownMasks' | 'channelMasks' | 'hasFrameMasks' | 'notices'>;

/** `made` are those that follow from the file's structure. With `perFrameOnly`, no mask of the detector is taken. */
export function readOwnMasks(within: MaskedFile, made: OwnMask[], perFrameOnly: boolean): Masks {
  const { frames, channels, isGrowing } = within;
  const found = masksOf(within);
  const masks = found.masks.filter(({ isPerFrame }) => isPerFrame || !perFrameOnly);
  const perFrame = masks.filter(({ isPerFrame }) => isPerFrame);
  const fixed = (channel?: number): OwnMask[] => [
    ...masks
      .filter((mask) => !mask.isPerFrame && (mask.channel ?? channel) === channel)
      .map(({ images }) => ({ ...images, says: "the low 16 bits of the file's own mask" })),
    ...made,
  ];
  const all = [...masks, ...made.map((images) => ({ images, repeat: 1, isPerFrame: false }))];
  const written = perFrame.map(({ images, repeat }) => countFrames(images.stretches) * repeat);
  // A frame's place among the masks depends on the lengths of all data files before it.
  const stretches = perFrame.length > 0 && frames.files.length > 2 ? checkStretches(frames.stretches) : frames;
  return {
    stretches:
      all.length > 0 ? withMasks(stretches.stretches, all, Math.min(...(isGrowing ? written : []))) : frames.stretches,
    ownMasks: fixed(),
    channelMasks: masks.some(({ channel, isPerFrame }) => channel !== undefined && !isPerFrame)
      ? Array.from({ length: channels.inTurn }, (_, channel) => fixed(channel))
      : undefined,
    hasFrameMasks: perFrame.length > 0,
    notices: perFrameOnly ? [] : found.notices,
  };
}
