import { posix } from 'node:path';
import { FiducialError } from '../../../../model/errors.ts';
import { existsSync, realpathSync } from '../../../base/files/on-disk.ts';
import type { Hdf5File, Hdf5Location, Hdf5Node } from '../../../base/native/file-types.ts';
import { stackShapeOf } from '../array-shape.ts';
import type { Role } from '../format.ts';
import { absentFile, childPaths, externalTarget, textAttribute, withHdf5 } from './access.ts';

/** The names under which a file of several maps keeps the one for each role. */
const namesForRole: Record<Role, string[]> = {
  series: [],
  dark: ['dark'],
  flat: ['flat'],
  mask: ['pixel_mask', 'mask'],
  variance: [],
};

/** Images that describe a detector and are not its frames. */
const ancillary = /mask|flat_?field|_table$|pixel_corners|^(variance|flags|dark|flat)$/i;
/** Anything narrower is a matrix or a table, if there are proper images beside it. */
const narrowestImage = 10;
/** A small table in one of these places is no frame, even if the file has nothing else. */
const describesSetUp = /\/(sample|beam|source|transformations|monochromator|diffractometer)\/|matrix|cell|vector/i;
const mostListed = 20;

function isWideEnough(node?: Hdf5Node): boolean {
  const { rows, columns } = stackShapeOf(node?.shape ?? [], node?.dtype ?? 'uint8');
  return Math.min(rows, columns) >= narrowestImage;
}

function holdsImages(opened: Hdf5File, file: string, path: string): boolean {
  const node = opened.node(path);
  // A broken link counts, so that the message can name the file that is absent.
  if (!node) return externalTarget(opened, file, path) !== undefined;
  return node.dtype !== undefined && node.shape.length >= 2;
}

interface Contents {
  images: string[];
  /** The files that links name, and that are not there. */
  absent: string[];
}

/** A dataset counts once, however many links lead to it. */
function contentsOf(opened: Hdf5File, file: string, start: string): Contents {
  const found: Contents = { images: [], absent: [] };
  const seen = new Set<string>();
  /** `shown` is the group's path as the first file has it. */
  const visit = (within: Hdf5File, { file: own, dataset: path }: Hdf5Location, shown: string): void => {
    const target = externalTarget(within, own, path);
    if (target && !existsSync(target.file)) found.absent.push(target.file);
    const node = within.node(path);
    if (!node) return;
    // libhdf5 numbers a linked file anew whenever it opens it, so only an object's address tells it.
    const identity = `${realpathSync((target ?? { file: own }).file)}${node.identity.replace(/^\d+/, '')}`;
    if (seen.has(identity)) return;
    seen.add(identity);
    if (node.dtype && node.shape.length >= 2) found.images.push(shown);
    const visitChildren = (holder: Hdf5File, group: Hdf5Location): void => {
      for (const child of childPaths(holder, group.dataset))
        visit(holder, { file: group.file, dataset: child }, posix.join(shown, posix.basename(child)));
    };
    if (node.isGroup && target) withHdf5(target.file, (linked) => visitChildren(linked, target));
    else if (node.isGroup) visitChildren(within, { file: own, dataset: path });
  };
  visit(opened, { file, dataset: start }, start);
  return found;
}

/** NeXus names its main dataset through `default` attributes that end at a `signal`. */
function signalOf(opened: Hdf5File, start: string): string | undefined {
  let group = start;
  for (let depth = 0; depth < 8; depth++) {
    const signal = textAttribute(opened, group, 'signal');
    if (signal) return posix.resolve(group, signal);
    const next = textAttribute(opened, group, 'default');
    if (!next) break;
    group = posix.resolve(group, next);
  }
  return undefined;
}

/** The datasets that make up the frames, in order: one, or the numbered links of an EIGER master. */
export function findImages(opened: Hdf5File, file: string, role: Role, wanted = '/'): string[] {
  const holds = (path: string | undefined): boolean => path !== undefined && holdsImages(opened, file, path);
  if (holds(wanted)) return [wanted];
  if (!opened.node(wanted)?.isGroup) {
    const cause = opened.node(wanted) ? `${wanted} is not an image` : `has no dataset ${wanted}`;
    throw new FiducialError('unreadable-file', `${file}: ${cause}.`);
  }

  // Asked for a mask, a file of frames means its own mask and never a frame.
  const isNamedForRole = (path: string): boolean => namesForRole[role].includes(posix.basename(path));
  const masks = role === 'mask' ? contentsOf(opened, file, wanted).images.filter(isNamedForRole) : [];
  if (masks.length === 1) return masks;

  const data = wanted === '/' ? '/entry/data' : wanted;
  const conventional = [
    ...namesForRole[role].map((name) => `${data}/${name}`),
    ...[wanted, data].map((group) => signalOf(opened, group)),
    `${data}/data`,
  ].find(holds);
  // The first EIGER firmware put the links in the entry itself.
  const numbered = [data, posix.dirname(data)]
    .slice(0, wanted === '/' ? 2 : 1)
    .flatMap((group) => childPaths(opened, group))
    .filter((path) => /\/data_\d{6}$/.test(path));
  // Some masters name their first link as the signal, which is only a part of the series.
  if (conventional && !numbered.includes(conventional)) return [conventional];
  if (numbered.length > 0) return numbered;

  const { images, absent } = contentsOf(opened, file, wanted);
  const all = images.filter((path) => isWideEnough(opened.node(path)) || !describesSetUp.test(path));
  const mayBeFrames = (path: string): boolean => !ancillary.test(posix.basename(path));
  const preferences = [
    isNamedForRole,
    (path: string) => path === '/entry/instrument/detector/data',
    (path: string) => mayBeFrames(path) && isWideEnough(opened.node(path)),
    mayBeFrames,
    () => true,
  ];
  const candidates = preferences.map((prefers) => all.filter(prefers)).find((paths) => paths.length > 0) ?? [];
  if (absent[0] !== undefined && !candidates.some((path) => mayBeFrames(path) && isWideEnough(opened.node(path))))
    throw new FiducialError('unreadable-file', `${absentFile(absent[0])}, so ${file} has no frames.`);
  if (candidates.length === 1) return candidates;
  if (candidates.length === 0) throw new FiducialError('unsupported-file', `${file}: holds no image dataset.`);
  const listed = candidates.slice(0, mostListed).join(', ') + (candidates.length > mostListed ? ', …' : '');
  throw new FiducialError(
    'ambiguous-dataset',
    `${file}: holds ${candidates.length} image datasets (${listed}). Pick one as FILE::/path.`,
    { choices: candidates.map((dataset) => ({ dataset })) },
  );
}
