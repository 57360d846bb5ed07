// Detectors that have an image for each part. The images of one frame lie one below the other in its array.
import { FiducialError } from '../errors.ts';
import type { Shape } from '../recipe/basics.ts';
import { listed } from '../text/words.ts';
import type { Detector, DetectorMask, DetectorPanel } from './detector.ts';
import type { Geometry } from './geometry.ts';

export const countParts = ({ panels }: Detector): number =>
  panels.reduce((most, { part }) => Math.max(most, part + 1), 1);

/** From the innermost to the outermost. */
export function groupsAround({ groups }: Detector, { group }: DetectorPanel): string[] {
  const names: string[] = [];
  for (
    let name = group;
    name !== null && !names.includes(name);
    name = groups.find((each) => each.name === name)?.group ?? null
  ) {
    names.push(name);
  }
  return names;
}

/** For each part, the name of the group or the panel that is all of it, or else its number. */
export function namesOfParts(detector: Detector): string[] {
  const around = new Map(detector.panels.map((panel) => [panel, groupsAround(detector, panel)]));
  return Array.from({ length: countParts(detector) }, (_, part) => {
    const [first, ...others] = detector.panels.filter((panel) => panel.part === part);
    const isAll = (name: string): boolean =>
      [...around].every(([panel, names]) => names.includes(name) === (panel.part === part));
    return (first && (around.get(first)?.findLast(isAll) ?? (others.length === 0 ? first.name : null))) ?? String(part);
  });
}

/** Moves the panels and the bad rectangles of each part to where `placeOf` says, or leaves them out. */
function withParts(
  geometry: Geometry,
  placeOf: (part: number) => { part: number; rows: number } | undefined,
): Geometry {
  const moved = <Box extends { top: number; part: number }>(box: Box): Box[] => {
    const place = placeOf(box.part);
    return place ? [{ ...box, top: box.top + place.rows, part: place.part }] : [];
  };
  const { panels, masks } = geometry.detector;
  const kept = masks?.flatMap((mask): DetectorMask[] => ('part' in mask ? moved(mask) : [mask]));
  return {
    ...geometry,
    detector: { ...geometry.detector, panels: panels.flatMap(moved), ...(kept && { masks: kept }) },
  };
}

function extentOf({ panels }: Detector): Shape {
  return [
    Math.max(...panels.map(({ top, height }) => top + height)),
    Math.max(...panels.map(({ left, width }) => left + width)),
  ];
}

export function onlyPart(geometry: Geometry, chosen: number): Geometry {
  const { detector } = withParts(geometry, (part) => (part === chosen ? { part: 0, rows: 0 } : undefined));
  const used = new Set(detector.panels.flatMap((panel) => groupsAround(detector, panel)));
  const groups = detector.groups.filter(({ name }) => used.has(name));
  return { ...geometry, detector: { ...detector, groups, shape: extentOf(detector) } };
}

/** `order` gives the part that each of a frame's files holds. */
export const withPartsInOrder = (geometry: Geometry, order: number[]): Geometry =>
  withParts(geometry, (part) => ({ part: order.indexOf(part), rows: 0 }));

/** Frames in one file hold all parts if they are just as high as those are together. */
export function holdsAllParts(detector: Detector, [rows]: Shape, files: number): boolean {
  const parts = countParts(detector);
  return files > 1 ? files === parts : rows === parts * extentOf(detector)[0];
}

/** The same detector for the one array of a frame, which was stacked from this many files. */
export function inOneArray(geometry: Geometry, shape: Shape, files = 1): Geometry {
  const { detector, source } = geometry;
  const parts = countParts(detector);
  if (parts === 1) return geometry;
  const [[height, width], names] = [extentOf(detector), namesOfParts(detector)];
  if (!holdsAllParts(detector, shape, files) || height > shape[0] / parts) {
    const held =
      files > 1
        ? `come in ${files} files of ${shape[0] / files} × ${shape[1]}`
        : `are one image of ${shape.join(' × ')}`;
    throw new FiducialError(
      'shape-mismatch',
      `${source}: describes ${parts} images of ${height} × ${width} pixels (${listed(parts > 8 ? [...names.slice(0, 7), 'more'] : names)}), but the frames ${held}. ` +
        `Give a file for each${source.startsWith('/') ? `, or choose one, as in ${source}::${names[0]}` : ''}.`,
    );
  }
  const stacked = withParts(geometry, (part) => ({ part: 0, rows: (part * shape[0]) / parts }));
  return { ...stacked, detector: { ...stacked.detector, shape } };
}
