// A flat as the divisor that the kernels take, whichever way its file means it.
import { posix } from 'node:path';
import type { Input } from '../../model/input.ts';
import { conflict, note, noticesOf, warning, type Notice } from '../../model/notice.ts';
import type { Recipe, Shape } from '../../model/recipe.ts';
import type { Header } from '../../model/series.ts';
import { withUnit } from '../../model/units/quantities.ts';
import { statFileSync } from '../base/files/hashing.ts';
import type { Hdf5File } from '../base/native/file-types.ts';
import { at, imageOf, typicalOf } from '../base/typical.ts';
import { withHdf5 } from './formats/hdf5/access.ts';
import { readMap, type CorrectionMap } from './read-map.ts';
import { isHdf5 } from './read-planes.ts';

export interface Flat extends CorrectionMap {
  /** It is the map that a DECTRIS detector can apply by itself. */
  isDetectorsOwn: boolean;
  /** Its smooth shape was removed, and with it that of the pixels' areas. */
  isLevelled: boolean;
}

export const typicalIn = (values: Float32Array): number => typicalOf(values.length, (pixel) => at(values, pixel));

/** `whose` names what the dark is taken off, as in "the frames'". Below 2%, a dark current changes too little to tell. */
export function exposureConflict(file: string, dark: Header, exposures: number[], whose: string): Notice | undefined {
  const own = dark.exposure?.value;
  const other = own && exposures.find((exposure) => exposure > 0 && Math.abs(exposure / own - 1) > 0.02);
  if (!own || !other) return undefined;
  const text = `this dark's exposure is ${withUnit(own, 's')}, but ${whose} is ${withUnit(other, 's')}.`;
  return conflict('exposure-differs', `${text} Take a dark of that exposure, or derive one from the dark current.`, {
    file,
  });
}

type Origin = Pick<Flat, 'isDetectorsOwn' | 'isLevelled'> & { statesFactor: boolean };

function originOf({ location, header }: CorrectionMap): Origin {
  if (!location) return { isDetectorsOwn: false, isLevelled: false, statesFactor: false };
  const { file, dataset } = location;
  return withHdf5(file, (opened) => {
    const node = opened.node(dataset);
    const isDectris =
      /detectorSpecific|_channel/.test(dataset) || /dectris|eiger|pilatus/i.test(header.detector?.value ?? '');
    // Fiducial's and pyFAI's files have the name too. Fiducial's say what they mean, and pyFAI's mean a divisor.
    const description = String(node?.attributes.description?.[0]);
    const statesFactor = description.startsWith('A factor:');
    const isAnothers = statesFactor || /divisor/i.test(description) || dataset.includes('/pyFAI/');
    return {
      isDetectorsOwn: posix.basename(dataset) === 'flatfield' && isDectris && !isAnothers,
      statesFactor,
      isLevelled: opened.node(posix.join(posix.dirname(dataset), 'illumination')) !== undefined,
    };
  });
}

/** A NeXus export has a placeholder for its frames, which is not what is meant. */
function withinExport(input: Input): Input {
  const dataset = '/entry/instrument/detector/flatfield';
  const isExport = (opened: Hdf5File): boolean =>
    opened.node('/entry/process/geometry') !== undefined && opened.node(dataset) !== undefined;
  const isWholeFile = input.dataset === undefined && statFileSync(input.file) !== undefined;
  return isWholeFile && isHdf5(input.file) && withHdf5(input.file, isExport) ? { ...input, dataset } : input;
}

/** A pixel that is no brighter than its dark has seen no light. */
function lessDark(flat: CorrectionMap, dark: CorrectionMap): CorrectionMap {
  const pixels = flat.values.length;
  const [own, added] = [flat.variance, dark.variance];
  return {
    ...flat,
    values: imageOf(pixels, (i) => Math.max(0, at(flat.values, i) - at(dark.values, i))),
    variance: own && added ? imageOf(pixels, (i) => at(own, i) + at(added, i)) : (own ?? added),
    files: [...flat.files, ...dark.files],
    note: `${flat.note}, less its dark`,
  };
}

function inverted({ values, variance, ...flat }: CorrectionMap): CorrectionMap {
  return {
    ...flat,
    values: values.map((factor) => (factor > 0 ? 1 / factor : 0)),
    variance: variance?.map((each, i) => each / at(values, i) ** 4),
    note: `${flat.note}, taken as a factor`,
  };
}

export async function readFlat(
  { file, variance, dark: darkFile, sense }: Omit<Recipe['flat'], 'enabled' | 'holdsArea'> & { file: object },
  shape: Shape,
  markers: Recipe['markers'],
): Promise<Flat> {
  const given = await readMap('flat', { file: withinExport(file), variance }, shape, markers);
  const { statesFactor, ...origin } = originOf(given);
  const dark = darkFile && (await readMap('dark', { file: darkFile, variance: null }, shape, markers));
  const lit = dark ? lessDark(given, dark) : given;
  const about = { file: file.file, setting: 'flatSense' } as const;
  const notices = noticesOf(
    given.notices,
    dark?.notices,
    dark && exposureConflict(darkFile.file, dark.header, [given.header.exposure?.value ?? 0], "the flat's"),
    origin.isDetectorsOwn &&
      sense === 'auto' &&
      note('flat-factor', 'is a DECTRIS flatfield, so it multiplies.', about),
    statesFactor &&
      sense === 'divisor' &&
      warning('flat-factor', 'is taken as a divisor, as set, although it says that it multiplies.', about),
    origin.isDetectorsOwn &&
      sense === 'divisor' &&
      warning('flat-factor', 'is taken as a divisor, as set, although a DECTRIS flatfield multiplies.', about),
  );
  const isFactor = sense === 'factor' || (sense === 'auto' && (origin.isDetectorsOwn || statesFactor));
  return { ...(isFactor ? inverted(lit) : lit), ...origin, notices };
}
