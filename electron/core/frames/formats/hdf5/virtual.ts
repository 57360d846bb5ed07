import { existsSync } from '../../../base/files/on-disk.ts';
import type { FrameStretch, Hdf5Location, Mapping, Slab } from '../../../base/native/file-types.ts';
import type { StackShape } from '../array-shape.ts';
import { describeLayout, type Stretch } from '../format.ts';
import { unsupported } from '../refusals.ts';
import { checkStretches } from '../stretches.ts';
import { absentFile, linkedFile } from './access.ts';
import { frameSelection, pixelsOutside, type MappedFrames } from './selections.ts';
import type { AbsentStack, Picked, Stack } from './stack-types.ts';

export interface Virtual extends Picked, StackShape, Pick<Stack, 'dtype'> {
  location: Hdf5Location;
  mappings: Mapping[];
  /** How libhdf5 assembles the frames. */
  source: Extract<FrameStretch['source'], { kind: 'hdf5' }>;
  openSource: (location: Hdf5Location) => Stack | AbsentStack;
}

interface Link {
  location: Hdf5Location;
  target: MappedFrames;
  source: Slab[];
  /** The same for links to the same part of a frame. */
  windowKey: string;
}

/** A name with %b stands for one file for each block of an unlimited selection. */
function expand(mapping: Mapping, length: number): Mapping[] {
  const named = (block: number): Hdf5Location => {
    const fill = (name: string): string => name.replace(/%[b%]/g, (code) => (code === '%b' ? String(block) : '%'));
    return { file: fill(mapping.file), dataset: fill(mapping.dataset) };
  };
  const [[along, ...rest] = []] = mapping.target;
  const isNumbered = JSON.stringify(named(0)) !== JSON.stringify(named(1));
  if (!isNumbered || along?.count !== Infinity) return [{ ...mapping, ...named(0) }];
  return Array.from({ length: Math.ceil((length - along.start) / along.stride) }, (_, block) => ({
    ...mapping,
    ...named(block),
    target: [[{ ...along, start: along.start + block * along.stride, count: 1 }, ...rest]],
  }));
}

function linksOf(virtual: Virtual): Link[] {
  const { file, dataset } = virtual.location;
  return virtual.mappings
    .flatMap((mapping) => expand(mapping, virtual.leading[0] ?? 1))
    .map((mapping) => {
      const target = frameSelection(mapping.target, virtual);
      if (!target) {
        throw unsupported(file, `the virtual dataset ${dataset} maps a region that is not the same in each frame`);
      }
      const location = { file: linkedFile(file, mapping.file), dataset: mapping.dataset.replace(/^\/*/, '/') };
      return { location, target, source: mapping.source, windowKey: JSON.stringify(target.window) };
    });
}

/** The first place in an ordered list whose value is `value` or more. */
function placeOf(list: number[], value: number): number {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((list[middle] ?? Infinity) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Gives, for a frame of the virtual dataset, where its part lies in one source, or why it is not there. */
type Locate = (frame: number) => { stretch: FrameStretch; frame: number } | string;

function locator(virtual: Virtual, link: Link, stack: Stack | AbsentStack): { locate: Locate; isCopy: boolean } {
  if ('absent' in stack) return { locate: () => stack.absent, isCopy: false };
  const { file } = link.location;
  const selection = frameSelection(link.source, stack);
  if (!selection || stack.unmapped) {
    throw unsupported(virtual.location.file, `its virtual dataset needs pixels that ${file} lacks`);
  }
  const { stretches } = checkStretches(stack.stretches);
  let end = 0;
  const ends = stretches.map(({ count }) => (end += count));
  const inSource = (place: number): ReturnType<Locate> => {
    const frame = selection.frames[place] ?? Infinity;
    const at = placeOf(ends, frame + 1);
    const stretch = stretches[at];
    if (stretch && 'source' in stretch) return { stretch, frame: stretch.first + frame - (ends[at - 1] ?? 0) };
    return stretch && 'missing' in stretch
      ? stretch.missing
      : `${file}: holds fewer frames than the virtual dataset takes from it`;
  };
  const ratio = link.target.points / selection.points;
  const locate: Locate = (frame) => {
    const place = placeOf(link.target.frames, frame);
    let found = inSource(Math.floor(place * ratio));
    for (let next = Math.floor(place * ratio) + 1; next < (place + 1) * ratio && typeof found !== 'string'; next++) {
      found = inSource(next);
    }
    return found;
  };
  const isSame = describeLayout(stack) === describeLayout(virtual) && stack.samples === virtual.samples;
  return { locate, isCopy: isSame && selection.isWhole && link.target.isWhole };
}

/** Adds one frame of a dataset, to the last stretch if it goes on from that by the same step. */
function appendFrame(stretches: Stretch[], file: string, source: Virtual['source'], frame: number): void {
  const start = source.start + frame * source.step;
  const last = stretches.at(-1);
  if (last && 'source' in last && last.source.kind === 'hdf5') {
    const step = last.count === 1 ? start - last.source.start : last.source.step;
    const isSame = last.file === file && last.source.dataset === source.dataset;
    if (isSame && step > 0 && start === last.source.start + last.count * step) {
      last.source.step = step;
      last.count++;
      return;
    }
  }
  stretches.push({ file, source: { ...source, start, step: 1 }, first: 0, count: 1 });
}

/** Frames that are plain copies are read from their own files, which is quicker and keeps few of them open. */
function checkedStretches(
  virtual: Virtual,
  links: Link[],
  first: number,
  count: number,
): { stretches: Stretch[]; linkedFiles: string[] } {
  const stacks = links.map(({ location }) => virtual.openSource(location));
  const locators = links.flatMap((link, index) => (stacks[index] ? locator(virtual, link, stacks[index]) : []));
  const stretches: Stretch[] = [];
  for (let frame = first; frame < first + count; frame++) {
    const places = locators.map(({ locate }) => locate(virtual.start + frame * virtual.step));
    const missing = places.find((place) => typeof place === 'string');
    const [place, last] = [places[0], stretches.at(-1)];
    if (missing !== undefined) {
      if (last && 'missing' in last && last.missing === missing) last.count++;
      else stretches.push({ count: 1, missing });
    } else if (
      links.length === 1 &&
      locators[0]?.isCopy &&
      typeof place === 'object' &&
      place.stretch.source.kind === 'hdf5'
    ) {
      appendFrame(stretches, place.stretch.file, place.stretch.source, place.frame);
    } else appendFrame(stretches, virtual.location.file, virtual.source, frame);
  }
  return { stretches, linkedFiles: stacks.flatMap((stack) => ('files' in stack ? stack.files : [])) };
}

/** The source that tells the type is that of the first frame too. */
function keepingFirst(open: Virtual['openSource']): Virtual['openSource'] {
  let first: { location: Hdf5Location; stack: Stack | AbsentStack } | undefined;
  return (location) => {
    first ??= { location, stack: open(location) };
    return first.location === location ? first.stack : open(location);
  };
}

/**
 * libhdf5 fills in whatever a virtual dataset lacks. Here, pixels that no frame has a source for are `unmapped`,
 * and a frame that lacks any of the others is missing.
 */
export function virtualStretches(given: Virtual): Pick<Stack, 'stretches' | 'files' | 'unmapped' | 'sourceType'> {
  const virtual = { ...given, openSource: keepingFirst(given.openSource) };
  const { frames, start, step, rows, columns, location } = virtual;
  const links = linksOf(virtual);
  // For each frame, the numbers of its links as text, so that frames are easily compared.
  const keys = new Array<string>(frames).fill('');
  const used = links.filter(({ target }, index) => {
    const picked = target.frames.filter((frame) => frame % step === start);
    for (const frame of picked) keys[(frame - start) / step] = `${keys[(frame - start) / step] ?? ''} ${index}`;
    return picked.length > 0;
  });

  const outsides = new Map<string, Uint8Array | undefined>();
  const outside = (some: Link[]): Uint8Array | undefined => {
    if (some.some(({ target }) => target.isWhole)) return undefined;
    const windows = new Map(some.map(({ windowKey, target }) => [windowKey, target.window]));
    const key = [...windows.keys()].sort().join();
    if (!outsides.has(key)) {
      const pixels = pixelsOutside([...windows.values()], rows, columns);
      outsides.set(key, pixels.includes(1) ? pixels : undefined);
    }
    return outsides.get(key);
  };
  const unmapped = used.length > 0 ? outside(used) : undefined;
  const isComplete = (some: Link[]): boolean => {
    const own = outside(some);
    return own === unmapped || (own !== undefined && unmapped !== undefined && Buffer.compare(own, unmapped) === 0);
  };

  const stretches: Stretch[] = [];
  const present = new Set([...new Set(used.map((link) => link.location.file))].filter((file) => existsSync(file)));
  for (let from = 0, end = 1; from < frames; from = end++) {
    while (end < frames && keys[end] === keys[from]) end++;
    const [first, count] = [from, end - from];
    const own = (keys[first]?.split(' ').slice(1) ?? []).flatMap((index) => links[Number(index)] ?? []);
    const absent = own.find((link) => !present.has(link.location.file));
    if (absent) stretches.push({ count, missing: absentFile(absent.location.file) });
    else if (own.length > 0 && isComplete(own))
      stretches.push({ count, isCountSure: () => true, check: () => checkedStretches(virtual, own, first, count) });
    else {
      const part = own.length > 0 ? 'a part of ' : '';
      stretches.push({
        count,
        missing: `${location.file}: the virtual dataset ${location.dataset} has no source for ${part}them`,
      });
    }
  }
  const first = used.find((link) => present.has(link.location.file));
  const source = first && virtual.openSource(first.location);
  const sourceType = source && 'dtype' in source ? (source.sourceType ?? source.dtype) : virtual.dtype;
  return { stretches, files: [...present], unmapped, ...(sourceType !== virtual.dtype && { sourceType }) };
}
