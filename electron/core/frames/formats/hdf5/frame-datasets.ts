// Datasets with a number for each frame, such as areaDetector's attributes and BLISS's counters.
import { posix, resolve } from 'node:path';
import { FiducialError } from '../../../../model/errors.ts';
import type { Hdf5File } from '../../../base/native/file-types.ts';
import { limits, type OwnValue } from '../format.ts';
import { linkedFile, textAttribute } from './access.ts';

const mostVisited = 3000;
/** In a file of one frame, or one that is still growing, only these groups tell a frame's values from settings. */
const countersGroup = /\/(NDAttributes|measurement|values|positioners|control|monitor)\//i;
const exposureName = /^(exposure(_time)?|count_time|AcquireTime)$/;

interface Place {
  opened: Hdf5File;
  file: string;
  /** The group that holds the frames and all about them. */
  entry: string;
  isGrowing: boolean;
}

function pathsIn({ opened, entry, isGrowing }: Place, frames: number): string[] {
  const [waiting, seen, found] = [[entry], new Set<string>(), [] as string[]];
  for (const path of waiting) {
    const node = seen.size < mostVisited ? opened.node(path) : undefined;
    if (!node || seen.has(node.identity)) continue;
    seen.add(node.identity);
    if (node.isGroup) {
      const own = opened.links(path).filter(({ external }) => !external);
      waiting.push(...own.map(({ name }) => posix.join(path, name)));
    } else if (node.dtype && node.shape.length <= 2 && !path.endsWith('/frame_index')) {
      const count = node.shape.reduce((product, length) => product * length, 1);
      const isCounter = countersGroup.test(path) && node.shape.length <= 1;
      const fits = frames > 1 ? count === frames : isCounter && count === 1;
      if (fits || (isGrowing && isCounter && node.shape.length === 1)) found.push(path);
    }
  }
  return found;
}

function valueAt({ opened, file, isGrowing }: Place, path: string, frames: number, name = path): OwnValue[] {
  const numbers = opened.numbers(path, limits.frames);
  const [only] = numbers;
  if (only === undefined) return [];
  const { shape = [], otherFile = file } = opened.node(path) ?? {};
  const isScalar = numbers.length === 1 && !(isGrowing && shape.length > 0);
  if (numbers.length !== frames && !isScalar && !isGrowing) {
    const cause = `its dataset ${path} has ${numbers.length} values, but it has ${frames} frames`;
    throw new FiducialError('shape-mismatch', `${file}: ${cause}.`);
  }
  const sources = shape.length === 1 ? opened.storage(path, 1, 0).mappings : undefined;
  const holder = resolve(otherFile);
  const files = [holder, ...(sources ?? []).map((source) => linkedFile(holder, source.file))];
  return [{ name, unit: textAttribute(opened, path, 'units'), values: isScalar ? only : numbers, files }];
}

/** The header has one exposure for all frames, which a list of them outranks. */
function exposureAmong(place: Place, paths: string[], frames: number): OwnValue[] {
  const path = paths.find((each) => exposureName.test(posix.basename(each)));
  const found = path === undefined ? [] : valueAt(place, path, frames, 'exposure');
  return found.flatMap(({ name, unit = 's', values, files }) => {
    const perSecond = { s: 1, sec: 1, second: 1, seconds: 1, ms: 1e3, us: 1e6 }[unit.toLowerCase()];
    if (perSecond === undefined) return [];
    const seconds = typeof values === 'number' ? values / perSecond : Array.from(values, (each) => each / perSecond);
    return { name, unit: 's', values: seconds, files };
  });
}

/** With `wanted`, only those, which may be any paths of the file. */
export function readFrameDatasets(place: Place, frames: number, wanted?: string[]): OwnValue[] {
  const found = !wanted || wanted.includes('exposure') ? pathsIn(place, frames) : [];
  const paths = wanted?.filter((name) => name.startsWith('/')) ?? found;
  return [...exposureAmong(place, found, frames), ...paths.flatMap((path) => valueAt(place, path, frames))];
}
