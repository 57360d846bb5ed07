import { basename } from 'node:path';
import type { Detector } from '../../../../model/geometry/detector.ts';
import type { Motion } from '../../../../model/geometry/geometry.ts';
import { scaled, type Vector } from '../../../../model/geometry/vector.ts';
import { noticesOf, warning, type Notice } from '../../../../model/notice.ts';
import { photonEnergy, photonWavelength } from '../../../../model/units/photon.ts';
import { withHdf5 } from '../../../frames/formats/hdf5/access.ts';
import { quoted } from '../faults.ts';
import { parseNumber, sectionsOf, type Section, type Sections } from './crystfel-lines.ts';
import { crystfelMasks, type Panels } from './crystfel-masks.ts';
import {
  fromMcStas,
  geometryFromPanels,
  sharedBy,
  type Described,
  type DescribedPanel,
  type FramesHint,
  type ReadGeometry,
} from './described.ts';

type Frames = FramesHint | undefined;

/** Each key's units, and what a bare number and a bare path are in. */
const lengths = { m: 1, mm: 1e-3 };
const quantities: Record<string, { units: Partial<Record<string, number>>; bare?: [number: number, path: number] }> = {
  clen: { units: lengths, bare: [1, 1e-3] },
  detector_shift_x: { units: lengths, bare: [1, 1] },
  detector_shift_y: { units: lengths, bare: [1, 1] },
  photon_energy: { units: { eV: 1e-3, keV: 1 }, bare: [1e-3, 1e-3] },
  wavelength: { units: { m: 1, A: 1e-10, Å: 1e-10 } },
};
/** CrystFEL reads a flag's value as a float and keeps it as an int. This is the largest that survives both. */
export const largestFlag = 2 ** 31 - 128;
const [mostFilesRead, mostValues] = [64, 1 << 24];

/** A number, or those at a path in the frames' files. */
interface Stated {
  path?: string;
  scale: number;
  first: number;
  mean: number;
  spread: number;
}

function valuesAt(path: string, files: string[]): Float64Array[] {
  const step = Math.max(1, (files.length - 1) / (mostFilesRead - 1));
  const sampled = Array.from({ length: Math.min(files.length, mostFilesRead) }, (_, i) => files[Math.round(i * step)]);
  return sampled.flatMap((file) =>
    file === undefined ? [] : [withHdf5(file, (opened) => opened.numbers(path, mostValues))],
  );
}

function stated(section: Section, key: string, frames: Frames): Stated {
  const text = section.required(key);
  const [, written = '', unit] = /^(\/\S*|.*?[\d.])\s*([a-zÅ]+)?$/i.exec(text) ?? [];
  const [number, { units, bare }] = [parseNumber(written), quantities[key] ?? { units: {} }];
  const scale = unit === undefined ? bare?.[number === undefined ? 1 : 0] : units[unit];
  if (scale === undefined || (number === undefined && !written.startsWith('/'))) {
    const form = `a number with a decimal point or an HDF5 path, in ${Object.keys(units).slice(0, 2).join(' or ')}`;
    throw section.refuse(key, `${key} should be ${form}, and is ${quoted(text)}`);
  }
  if (number !== undefined) return { scale, first: number, mean: number, spread: 0 };
  const files = frames?.files;
  let [first, sum, count, low, high] = [NaN, 0, 0, Infinity, -Infinity];
  for (const values of valuesAt(written, files ?? [])) {
    for (const value of values.filter(Number.isFinite)) {
      if (count++ === 0) first = value;
      [sum, low, high] = [sum + value, Math.min(low, value), Math.max(high, value)];
    }
  }
  if (count > 0) return { path: written, scale, first, mean: sum / count, spread: high - low };
  const lack = !files
    ? 'there are no frames'
    : files[0]
      ? `${basename(files[0])} has no number there`
      : 'those are not HDF5';
  throw section.refuse(
    key,
    `takes ${key} from ${written} in the frames' files, but ${lack}. Write its value there instead`,
  );
}

function wavelengthOf(whole: Section, frames: Frames, file: string): [number | null, Notice | false] {
  if (whole.entries.has('electron_voltage'))
    throw whole.refuse('electron_voltage', 'is for electrons, and not for X-rays');
  const key = ['photon_energy', 'wavelength'].find((name) => whole.entries.has(name));
  if (key === undefined) return [null, false];
  const { mean, scale, spread } = stated(whole, key, frames);
  if (!(mean > 0)) throw whole.refuse(key, `${key} must be greater than zero`);
  const text = `its ${key} varies by ${(100 * (spread / mean)).toPrecision(2)}% among the frames. Their mean is used.`;
  return [
    key === 'wavelength' ? mean * scale : photonWavelength(mean * scale),
    spread > 1e-4 * mean && warning('geometry-read', text, { file }),
  ];
}

/** Where a panel's array lies: its dataset, and its place along the axes that are neither frames nor pixels. */
function arrayOf(section: Section): string {
  const dims = [...section.entries].filter(([key]) => /^dim\d+$/.test(key)).sort(([a], [b]) => a.localeCompare(b));
  const axes = Object.values({ dim0: { value: 'ss' }, dim1: { value: 'fs' }, ...Object.fromEntries(dims) });
  const [slow, fast] = [
    axes.findLastIndex(({ value }) => value === 'ss'),
    axes.findLastIndex(({ value }) => value === 'fs'),
  ];
  if (slow < 0 || fast !== slow + 1 || fast !== axes.length - 1) {
    throw section.refuse(
      dims.at(-1)?.[0] ?? '',
      `the last two dimensions of “${section.name}” have to be ss and fs, in that order`,
    );
  }
  const fixed = axes.map(({ value }) => value).filter((value) => /^\d+$/.test(value));
  return [section.text('data') ?? '/data/data', ...fixed].join(' ');
}

function groupsOf({ whole }: Sections, panels: Panels): Described['groups'] {
  const members = new Map([...panels.values()].map((panel) => [panel.name, [panel]]));
  return [...whole.entries].flatMap(([key, { value }]) => {
    const [, rigid, name] = /^(rigid_)?group_(?!collection_)(.+)$/.exec(key) ?? [];
    if (name === undefined) return [];
    const own = value.split(',').flatMap((member) => {
      const found = members.get(member.trim());
      // CrystFEL now passes over its older kind of group.
      if (!found && !rigid)
        throw whole.refuse(key, `the group “${name}” holds ${quoted(member.trim())}, which is not described before it`);
      return found ?? [];
    });
    const distinct = [...new Set(own)];
    if (!members.has(name)) members.set(name, distinct);
    return { name, members: distinct };
  });
}

function valueRules(sections: Section[], wavelength: number | null, file: string): [Partial<Detector>, Notice[]] {
  const keys = [
    'adu_per_photon',
    'adu_per_eV',
    'flag_equal',
    'flag_morethan',
    'max_adu',
    'flag_lessthan',
    'saturation_map',
  ];
  const [perPhoton, perEv, dummy, flagged, most] = keys
    .slice(0, 5)
    .map((key) => sharedBy(sections.map((each) => each.optionalNumber(key))));
  const unused = keys.filter(
    (key, index) =>
      sections.some(({ entries }) => entries.has(key)) && [perPhoton, perEv, dummy, flagged, most][index] === undefined,
  );
  const gain = perPhoton ?? (perEv && wavelength ? perEv * 1000 * photonEnergy(wavelength) : 1);
  const saturation = Math.min(flagged ?? Infinity, most ?? Infinity);
  return [
    // A gain of 1 is also what is written where none is known.
    {
      gain: gain > 0 && gain !== 1 ? gain : null,
      markers: { dummy: dummy ?? null, saturation: saturation < largestFlag ? saturation : null },
    },
    unused.map((key) => warning('geometry-read', `its ${key} is not used.`, { file })),
  ];
}

export function readCrystfel(text: string, file: string, frames: Frames): ReadGeometry {
  const sections = sectionsOf(text, file);
  const { whole } = sections;
  const known = new Map<string, Stated>();
  const motions = new Map<string, Motion>();
  /** What differs among the frames is a stage that each frame's own value drives. */
  const shift = (own: Section, key: string, axis: Vector): number => {
    const section = own.entries.has(key) ? own : whole;
    if (key !== 'clen' && !section.entries.has(key)) return 0;
    const written = `${key} ${section.required(key)}`;
    const value = known.get(written) ?? stated(section, key, frames);
    known.set(written, value);
    const { path, scale, first, mean, spread } = value;
    if (path === undefined || spread * scale < 1e-6) return mean * scale;
    if (!sharedBy(sections.panels.map((panel) => panel.text(key) ?? whole.text(key)))) {
      throw section.refuse(key, `its panels each move by their own ${key}, and only a whole detector can move`);
    }
    motions.set(key, { kind: 'stage', value: path, axis: fromMcStas(axis), scale, zero: first, position: null });
    return first * scale;
  };

  const arrays = [...new Set(sections.panels.map(arrayOf))].sort(new Intl.Collator('en', { numeric: true }).compare);
  const describe = (section: Section): DescribedPanel => {
    const [top, left, pitch] = [section.index('min_ss'), section.index('min_fs'), 1 / section.number('res')];
    const [height, width] = [section.index('max_ss') - top + 1, section.index('max_fs') - left + 1];
    if (height < 1 || width < 1) throw section.refuse('max_fs', `the panel “${section.name}” ends before it begins`);
    if (!(pitch > 0 && pitch < 0.1)) throw section.refuse('res', 'res should be the number of pixels in a metre');
    const corner = fromMcStas([
      section.number('corner_x') * pitch + shift(section, 'detector_shift_x', [1, 0, 0]),
      section.number('corner_y') * pitch + shift(section, 'detector_shift_y', [0, 1, 0]),
      (section.optionalNumber('coffset') ?? 0) + shift(section, 'clen', [0, 0, 1]),
    ]);
    const step = (key: string): Vector => scaled(fromMcStas(section.direction(key)), pitch);
    const part = arrays.indexOf(arrayOf(section));
    return { name: section.name, top, left, height, width, part, corner, rowStep: step('ss'), columnStep: step('fs') };
  };
  const panels: Panels = new Map(sections.panels.map((section) => [section, describe(section)]));
  const [wavelength, varies] = wavelengthOf(whole, frames, file);
  const [rules, unused] = valueRules(sections.panels, wavelength, file);
  // Fiducial flags the values that it takes for markers in any case.
  const isOwn = text.startsWith('; Written by Fiducial');
  const doubts = unused.filter((notice) => !(isOwn && notice.text.includes('flag_lessthan')));
  const { masks, notices } = crystfelMasks(sections.regions, panels, file, frames);
  const described: Described = {
    ...{ panels: [...panels.values()], groups: groupsOf(sections, panels), motions: [...motions.values()] },
    ...{ wavelength, shape: frames?.shape, detector: { ...rules, masks } },
  };
  return { geometry: geometryFromPanels(described, file), notices: noticesOf(varies, doubts, notices) };
}
