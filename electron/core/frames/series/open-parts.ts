import { resolve } from 'node:path';
import { FiducialError, toFailure } from '../../../model/errors.ts';
import { formatInput, type Input } from '../../../model/input.ts';
import type { Notice } from '../../../model/notice.ts';
import { statSync } from '../../base/files/on-disk.ts';
import { countFrames, requireSameLayout, type Images, type Role, type Stretch } from '../formats/format.ts';
import type { Listing } from './list-files.ts';
import { findPanelFiles, moduleNotices } from './panel-files.ts';
import { sameLengthTest } from './same-length.ts';
import { openFrames, panelOpener } from './stack-panels.ts';

/** Of more files than this that are named alike, only the first is opened at once. */
const mostOpenedAtOnce = 64;
const filesInBlock = 256;

interface Opened {
  input: Input;
  images: Images;
}

/** The files that hold a series' frames. */
export interface Parts {
  inputs: Input[];
  /** Those inputs, by the pattern of their names. */
  groups: Input[][];
  first: Opened;
  opened: Images[];
  /** Of a long series, the last file is opened for this. Undefined if that fails. */
  openLast: () => Images | undefined;
  stretches: Stretch[];
  /** Absolute, and with those that they link to. */
  files: string[];
  /** More than 1 where each input is the first of a frame's files, one for each panel. */
  filesEach: number;
  notices: Notice[];
}

type Open = (input: Input, isOneOfMany: boolean) => Images;

/** Some facilities write two masters for one set of data files. */
function requireSeparateData(parts: Opened[]): void {
  const masters = new Map<string, Input>();
  for (const { input, images } of parts) {
    for (const file of new Set(images.linkedFiles)) {
      const other = masters.get(file);
      if (other) {
        throw new FiducialError(
          'bad-option',
          `${formatInput(other)} and ${formatInput(input)} both hold the frames of ${file}. Open one.`,
        );
      }
      masters.set(file, input);
    }
  }
}

function unlessRefused(open: () => Images): Images | undefined {
  try {
    return open();
  } catch (error) {
    if (toFailure(error).code === 'fault') throw error;
    return undefined;
  }
}

const fileOf = (input: Input): string => resolve(input.file);

/** Opens the files that must be, and takes the first of a long group's frame count as a forecast for the others. */
function openNeeded(
  { files, groups }: Listing,
  open: Open,
): { images: Map<Input, Images>; linked: Set<string>; forecast?: Opened } {
  const found: ReturnType<typeof openNeeded> = { images: new Map(), linked: new Set() };
  // Masters are few and data files many, so taking small groups first saves opening the data files.
  for (const group of groups.toSorted((a, b) => a.length - b.length)) {
    for (const input of group) {
      if (found.linked.has(fileOf(input))) continue;
      const images = open(input, files.length > 1);
      found.images.set(input, images);
      for (const file of images.linkedFiles) found.linked.add(file);
      if (images.linkedFiles.length > 0 || group.length <= mostOpenedAtOnce) continue;
      found.forecast = { input, images };
      break;
    }
  }
  return found;
}

/** A master and its data files, chosen together, give those frames once. */
function openInTurn(listing: Listing, openOne: Open): Omit<Parts, 'filesEach' | 'notices'> {
  const chosen = listing.files;
  const { images, linked, forecast } = openNeeded(listing, openOne);
  const isOwn = (input: Input): boolean => !linked.has(fileOf(input));
  const inputs = linked.size > 0 ? chosen.filter(isOwn) : chosen;
  const opened = [...images].filter(([input]) => isOwn(input)).map(([input, each]) => ({ input, images: each }));
  requireSeparateData(opened);
  const [firstInput] = inputs;
  if (firstInput === undefined) throw new FiducialError('bad-option', 'No image files were given.');
  const open = (input: Input): Images => images.get(input) ?? openOne(input, true);
  const first = { input: firstInput, images: open(firstInput) };

  const checked = (input: Input): Images => {
    const found = open(input);
    requireSameLayout(formatInput(input), found, formatInput(first.input), first.images);
    return found;
  };
  const stretches: Stretch[] = [];
  if (!forecast) {
    for (const input of inputs) for (const stretch of checked(input).stretches) stretches.push(stretch);
  } else {
    const count = countFrames(forecast.images.stretches);
    const isAsLong = sameLengthTest(forecast.input.file, forecast.images);
    const isSure = (input: Input): boolean => listing.groups.length === 1 && isAsLong(input.file);
    // The notices of the files that are open are given already.
    const later = (input: Input): Stretch => ({
      count,
      isCountSure: () => isSure(input),
      check: () => (images.has(input) ? { stretches: checked(input).stretches } : checked(input)),
    });
    for (let at = 0; at < inputs.length; at += filesInBlock) {
      const block = inputs.slice(at, at + filesInBlock);
      let areSure: boolean | undefined;
      const isCountSure = (): boolean => (areSure ??= block.every(isSure));
      stretches.push({ count: count * block.length, isCountSure, check: () => ({ stretches: block.map(later) }) });
    }
  }
  // Inputs that are named alike are all plain absolute paths if their first is.
  const isTidy = listing.groups.every(([input]) => !input || fileOf(input) === input.file);
  const files = chosen.map(isTidy ? ({ file }) => file : fileOf);
  const isPlain = linked.size === 0 && forecast !== undefined;
  return {
    inputs,
    groups: linked.size > 0 ? listing.groups.filter((group) => group.some(isOwn)) : listing.groups,
    first,
    stretches,
    opened: opened.map((each) => each.images),
    openLast: () => forecast && unlessRefused(() => checked(inputs.at(-1) ?? firstInput)),
    files: isPlain ? files : [...new Set([...files, ...linked])],
  };
}

/** The last of several frames that are named alike may be cut short, or still be being written. */
function sparingLast({ files, groups }: Listing, open: Open): Open {
  const [first, last] = [files[0], files.at(-1)];
  if (!first || first === last || groups.length > 1) return open;
  return (input, isOneOfMany) => {
    try {
      return open(input, isOneOfMany);
    } catch (error) {
      const { code, message } = toFailure(error);
      const size = input === last ? statSync(input.file, { throwIfNoEntry: false })?.size : undefined;
      const isCut = size === 0 || (code === 'unreadable-file' && size !== undefined);
      const like = isCut ? open(first, true) : undefined;
      if (!like || like.linkedFiles.length > 0 || countFrames(like.stretches) !== 1) throw error;
      return { ...like, stretches: [{ count: 1, missing: message.replace(/\.$/, '') }], notices: [] };
    }
  };
}

/** With `isStrict`, an incomplete last file is an error like any other. */
export function openParts(listing: Listing, role: Role, isStrict = false): Parts {
  const known = new Map<Input, Images>();
  const open: Open = (input, isOneOfMany) => known.get(input) ?? openFrames(input, role, isOneOfMany);
  const peek = (input: Input): Images => {
    const images = open(input, true);
    known.set(input, images);
    return images;
  };
  const panels = findPanelFiles(listing, peek);
  if (!panels) {
    const parts = openInTurn(listing, isStrict ? open : sparingLast(listing, open));
    const notices = role === 'series' ? moduleNotices(listing.files, parts.opened) : [];
    return { ...parts, filesEach: 1, notices };
  }
  const leading = new Set(panels.files[0]);
  const groups = listing.groups.map((group) => group.filter((input) => leading.has(input)));
  const parts = openInTurn(
    { files: [...leading], groups: groups.filter(({ length }) => length > 0) },
    panelOpener(panels, role, (input) => open(input, true)),
  );
  const files = [...new Set([...panels.files.flat().map(fileOf), ...parts.files])];
  const notices = role === 'series' ? moduleNotices(panels.files.flat(), parts.opened) : [];
  return { ...parts, files, filesEach: panels.files.length, notices };
}
