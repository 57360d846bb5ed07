import { resolve } from 'node:path';
import { FiducialError } from '../../contract/errors.ts';
import { splitInput } from '../files/inputs.ts';
import { countFrames, requireSameLayout, type Images, type Role, type Run } from '../formats/format.ts';
import { openImages } from '../formats/open-images.ts';
import { groupBy, namePattern } from './list-files.ts';

/** Of more files than this that are named alike, only the first is opened at once. */
const mostOpenedAtOnce = 64;

export interface Part {
  input: string;
  /** Absolute. */
  file: string;
  images?: Images;
  /** The frames that it should hold, going by a file that is named alike. */
  forecast?: number;
}

/** Some facilities write two masters for one set of data files. */
function requireSeparateData(parts: Part[]): void {
  const masters = new Map<string, string>();
  for (const { input, images } of parts) {
    for (const file of images ? new Set(images.linkedFiles) : []) {
      const other = masters.get(file);
      if (other) {
        throw new FiducialError('bad-option', `${other} and ${input} both hold the frames of ${file}. Open one.`);
      }
      masters.set(file, input);
    }
  }
}

const plainPath = /^(\/[^/.][^/]*)+$/;

/** The files that hold a series' frames. A master and its data files, chosen together, give those frames once. */
export function openParts(inputs: string[], role: Role): { parts: Part[]; files: string[] } {
  const all = inputs.map((input): Part => {
    const { file } = splitInput(input);
    return { input, file: plainPath.test(file) ? file : resolve(file) };
  });
  const linked = new Set<string>();
  // Masters are few and data files many, so taking small groups first saves opening the data files.
  for (const group of groupBy(all, ({ file }) => namePattern(file)).sort((a, b) => a.length - b.length)) {
    let forecast: number | undefined;
    for (const part of group) {
      if (linked.has(part.file)) continue;
      part.forecast = forecast;
      if (forecast !== undefined) continue;
      part.images = openImages(part.input, role, all.length > 1);
      for (const file of part.images.linkedFiles) linked.add(file);
      const isPlain = part.images.linkedFiles.length === 0;
      if (isPlain && group.length > mostOpenedAtOnce) forecast = countFrames(part.images.runs);
    }
  }
  const parts = linked.size > 0 ? all.filter(({ file }) => !linked.has(file)) : all;
  requireSeparateData(parts);
  return { parts, files: [...all.map(({ file }) => file), ...linked] };
}

/** A part's frames, which must be laid out like the first one's. */
export function runsOfPart({ input, images, forecast = 1 }: Part, role: Role, firstName: string, first: Images): Run[] {
  const checked = (found: Images): Images => {
    requireSameLayout(input, found, firstName, first);
    return found;
  };
  return images ? checked(images).runs : [{ count: forecast, check: () => checked(openImages(input, role, true)) }];
}
