// The files of one moment as one source of frames, with the panels one below the other.
import { basename } from 'node:path';
import { FiducialError } from '../../../model/errors.ts';
import { mostPanelFiles, type Input } from '../../../model/input.ts';
import { noticesOf, warning } from '../../../model/notice.ts';
import type { Header } from '../../../model/series.ts';
import { withUnit } from '../../../model/units/quantities.ts';
import type { FrameStretch } from '../../base/native/file-types.ts';
import {
  checkLimits,
  countFrames,
  describeLayout,
  type Images,
  type OwnMask,
  type Role,
  type Stretch,
} from '../formats/format.ts';
import { checkStretches } from '../formats/stretches.ts';
import { openImages } from './open-images.ts';
import { identityOf } from './panel-files.ts';
import { panelRefusal, type PanelFiles } from './panel-names.ts';

/** With all its stretches checked. */
interface Panel extends Images {
  input: Input;
}

function stackOf(panels: (FrameStretch | null)[], count: number): FrameStretch {
  const { file = '', facts } = panels.find((panel) => panel !== null) ?? {};
  return { file, facts, source: { kind: 'stack', panels }, first: 0, count };
}

/** Cuts wherever any panel goes on to another stretch. A frame that one panel lacks is missing as a whole. */
function stackedStretches(panels: Panel[], frames: number): Stretch[] {
  const cursors = panels.map(({ stretches }) => ({ stretches, at: 0, start: 0 }));
  const stacked: Stretch[] = [];
  for (let frame = 0; frame < frames;) {
    const current = cursors.flatMap((cursor) => {
      let stretch = cursor.stretches[cursor.at];
      for (; stretch && cursor.start + stretch.count <= frame; stretch = cursor.stretches[++cursor.at])
        cursor.start += stretch.count;
      return stretch ? { stretch, skipped: frame - cursor.start } : [];
    });
    const count = Math.min(frames - frame, ...current.map(({ stretch, skipped }) => stretch.count - skipped));
    const [missing] = current.flatMap(({ stretch }) => ('missing' in stretch ? stretch.missing : []));
    const parts = current.flatMap(({ stretch, skipped }) =>
      'source' in stretch ? { ...stretch, first: stretch.first + skipped, count } : [],
    );
    stacked.push(missing === undefined ? stackOf(parts, count) : { count, missing });
    frame += count;
  }
  return stacked;
}

/** Masks of one kind share a stack, in which a panel without such a mask is all zeros. */
function stackedMasks(panels: Panel[]): OwnMask[] {
  const kinds = new Map<string, { mask: OwnMask; parts: (FrameStretch | null)[] }>();
  panels.forEach(({ ownMasks }, panel) => {
    ownMasks.forEach((mask, at) => {
      const key = [at, mask.dtype, mask.says].join();
      const kind = kinds.get(key) ?? { mask, parts: panels.map(() => null) };
      kinds.set(key, kind);
      kind.parts[panel] = mask.stretches[0] ?? null;
    });
  });
  return [...kinds.values()].map(({ mask, parts }) => ({
    ...{ ...mask, rows: mask.rows * panels.length, stretches: [stackOf(parts, 1)] },
    says: mask.says.replace("the file's", "each file's"),
  }));
}

/** While the files are being written, those frames that all of them have. */
function framesInAll(panels: Panel[], first: Panel): number {
  const counts = panels.map(({ stretches }) => countFrames(stretches));
  const frames = Math.min(...counts);
  const [short, long] = [frames, Math.max(...counts)].map((count) => panels[counts.indexOf(count)]?.input);
  if (short !== long && !panels.some(({ isBeingWritten }) => isBeingWritten)) {
    const cause = `has ${frames} ${frames === 1 ? 'frame' : 'frames'}, but ${basename(long?.file ?? '')} has ${Math.max(...counts)}`;
    throw new FiducialError(
      'shape-mismatch',
      `${short?.file}: ${cause}. The files of a detector's panels need the same frames. Open each by itself to see which are lost.`,
    );
  }
  const numbers = first.module?.sequence.subarray(0, frames) ?? [];
  for (const { input, module } of panels) {
    const at = numbers.findIndex((number, frame) => number !== (module?.sequence[frame] ?? number));
    if (at < 0) continue;
    const cause = `its frame ${at} has the sequence number ${module?.sequence[at]}, but that of ${basename(first.input.file)} has ${numbers[at]}`;
    throw new FiducialError('shape-mismatch', `${input.file}: ${cause}, so they are not of the same moment.`);
  }
  return frames;
}

function requireAlike({ input, ...panel }: Panel, first: Panel, role: Role): void {
  if (describeLayout(panel) !== describeLayout(first)) {
    const cause = `is ${describeLayout(panel)}, but ${basename(first.input.file)} is ${describeLayout(first)}`;
    throw new FiducialError('shape-mismatch', `${input.file}: ${cause}. All panels must have one shape and type.`);
  }
  // Their records and variances are each one panel's, and the frames would get the first one's.
  if (role === 'series' && panel.history) {
    throw panelRefusal(input, "was written by Fiducial, and cannot be one panel of a frame. Give the detector's files");
  }
}

/** A panel's beam centre and serial number are not the whole array's. */
function stackedHeader(panels: Panel[], first: Panel, names: string[]): Header {
  const places = panels.flatMap(({ module }) => module?.place ?? []);
  const isPlaced = places.length === panels.length;
  const source = isPlaced && first.module ? first.module.source : 'a file for each';
  const [saturation] = panels.flatMap(({ header }) => header.saturation ?? []).sort((a, b) => a.value - b.value);
  const header = { ...first.header, saturation };
  for (const own of ['beamRow', 'beamColumn', 'serialNumber'] as const) header[own] &&= undefined;
  return { ...header, panels: { value: panels.length, names, ...(isPlaced && { places }), source } };
}

function exposureNotice({ input, header }: Panel, first: Panel): Images['notices'] {
  const [own, other] = [header, first.header].map(({ exposure }) => exposure?.value);
  if (!own || !other || Math.abs(own / other - 1) <= 0.01) return [];
  const text = `was exposed for ${withUnit(own, 's')}, but the first panel for ${withUnit(other, 's')}. The panels are not scaled to one.`;
  return [warning('exposure-varies', text, { file: input.file })];
}

function stacked(panels: Panel[], names: string[], role: Role): Images {
  const [first] = panels;
  if (!first) throw new Error('A stack needs a panel.');
  for (const panel of panels) requireAlike(panel, first, role);
  const [rows, frames] = [first.rows * panels.length, framesInAll(panels, first)];
  checkLimits(first.input.file, rows, first.columns, frames);
  return {
    ...first,
    rows,
    stretches: stackedStretches(panels, frames),
    header: stackedHeader(panels, first, names),
    history: first.history && { ...first.history, planes: {}, variance: undefined },
    ownMasks: stackedMasks(panels),
    channelMasks: undefined,
    hasFrameMasks: panels.some(({ hasFrameMasks, channelMasks }) => Boolean(channelMasks ?? hasFrameMasks)),
    simulated: panels.some(({ simulated }) => simulated),
    isBeingWritten: panels.some(({ isBeingWritten }) => isBeingWritten) || undefined,
    linkedFiles: panels.flatMap(({ linkedFiles }) => linkedFiles),
    sideFiles: panels.flatMap(({ sideFiles = [] }) => sideFiles),
    notices: noticesOf(...panels.flatMap((panel) => [panel.notices, exposureNotice(panel, first)])),
  };
}

function checkedPanel(input: Input, images: Images): Panel {
  const { stretches, linkedFiles, notices } = checkStretches(images.stretches);
  const all = { linkedFiles: [...images.linkedFiles, ...linkedFiles], notices: [...images.notices, ...notices] };
  return { ...images, ...all, input, stretches };
}

/** One file's frames. With `channel=panels`, an axis of its dataset holds the panels of each. */
export function openFrames(input: Input, role: Role, isOneOfMany: boolean): Images {
  if (input.read?.channel !== 'panels') return openImages(input, role, isOneOfMany);
  const open = (panel: number): Images => openImages(input, role, isOneOfMany, panel);
  const first = open(0);
  const { panelCount: count = 1 } = first;
  if (count === 1) return first;
  if (count > mostPanelFiles) throw panelRefusal(input, `has ${count} panels, and the limit is ${mostPanelFiles}`);
  const names = Array.from({ length: count }, (_, panel) => `module ${panel}`);
  const panels = names.map((_, panel) => checkedPanel(input, panel === 0 ? first : open(panel)));
  const whole = stacked(panels, names, role);
  const header = { ...whole.header, panels: { value: count, names, source: 'an axis of the dataset' } };
  return { ...whole, header, channel: undefined, linkedFiles: [...new Set(whole.linkedFiles)] };
}

/** Gives a function that opens a file of the first panel together with those of the others. */
export function panelOpener(
  { names, files }: PanelFiles,
  role: Role,
  open: (input: Input) => Images,
): (leading: Input) => Images {
  const moments = new Map(files[0]?.map((input, moment) => [input, moment]));
  const identities: (string | undefined)[] = [];
  const panelOf = (input: Input, panel: number): Panel => {
    const images = open(input);
    if (identityOf(images) !== (identities[panel] ??= identityOf(images))) {
      throw panelRefusal(
        input,
        `holds another module, or one in another place, than the other files of ${names[panel]}`,
      );
    }
    return checkedPanel(input, images);
  };
  return (leading) => {
    const inputs = files.flatMap((ofPanel) => ofPanel[moments.get(leading) ?? NaN] ?? []);
    return stacked(inputs.map(panelOf), names, role);
  };
}
