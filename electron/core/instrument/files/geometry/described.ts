// From panels that a file describes in the laboratory to a geometry: a plain one where they are one flat, even grid.
import {
  type Detector,
  type DetectorMask,
  type DetectorPanel,
  type LocalFrame,
} from '../../../../model/geometry/detector.ts';
import { geometrySchema, type Geometry, type Motion, type Pose } from '../../../../model/geometry/geometry.ts';
import { layoutFault } from '../../../../model/geometry/layout.ts';
import { detectorAxes, poseOf } from '../../../../model/geometry/motions.ts';
import { cross, dot, lengthOf, scaled, stepped, unit, type Vector } from '../../../../model/geometry/vector.ts';
import type { Notice } from '../../../../model/notice.ts';
import type { Shape } from '../../../../model/recipe.ts';
import type { PixelBox } from '../../../base/native/distortion.ts';
import type { Panel } from '../../../base/native/geometry.ts';
import { faultIn } from '../faults.ts';
import type { PixelSize } from '../pixel-size.ts';

export interface ReadGeometry {
  geometry: Geometry;
  notices: Notice[];
}

/** What a geometry's file may need to know of the frames that it is for. */
export interface FramesHint {
  shape: Shape;
  /** Where values that it names by their HDF5 paths may lie. */
  files?: string[];
  /** For a file that has none: the user's, or the frames' own. */
  pixelSize?: PixelSize;
  /** By their header, in radians. */
  armAngle?: number;
}

/** For a format that does not say how large the detector is. */
export function requireShape(own: Shape | undefined, frames: FramesHint | undefined, file: string): Shape {
  const shape = own ?? frames?.shape;
  if (shape) return shape;
  throw faultIn(file, 'does not say how many pixels the detector has, and there are no frames that can be opened');
}

/** Up, across and along the beam, in metres from the sample. */
export type DescribedPanel = PixelBox &
  Pick<Panel, 'corner' | 'rowStep' | 'columnStep'> & {
    name: string | null;
    part: number;
    /** It bends along its columns, from its first corner on. */
    radius?: number;
  };

export interface Described {
  panels: DescribedPanel[];
  /** Which lies in which follows from their members. */
  groups?: { name: string; members: DescribedPanel[] }[];
  /** The panels are described with each at its `zero`. */
  motions?: Motion[];
  wavelength: number | null;
  /** Of the array, where that may reach beyond the panels. */
  shape?: Shape;
  detector?: Partial<Pick<Detector, 'sensor' | 'parallax' | 'markers' | 'gain' | 'masks'>>;
}

type Axes = [Vector, Vector, Vector];

const zero: Vector = [0, 0, 0];
const mostPanels = 4096;
/** In pixels: what a file's rounded numbers may move a corner by. */
const rounding = 2e-3;

export const sumOf = (vectors: Vector[]): Vector => vectors.reduce((sum, each) => stepped(sum, each, 1, zero, 0), zero);
const difference = (a: Vector, b: Vector): Vector => stepped(a, b, -1, zero, 0);
const inAxes = (vector: Vector, axes: Axes): Vector => [
  dot(vector, axes[0]),
  dot(vector, axes[1]),
  dot(vector, axes[2]),
];
export const meanOf = (vectors: Vector[]): Vector => scaled(sumOf(vectors), 1 / vectors.length);

export const middleOf = ({
  corner,
  rowStep,
  columnStep,
  height,
  width,
}: Omit<DescribedPanel, 'name' | 'part'>): Vector => stepped(corner, rowStep, height / 2, columnStep, width / 2);

function normalOf({ corner, rowStep, columnStep }: DescribedPanel): Vector {
  const normal = unit(cross(rowStep, columnStep));
  return dot(normal, corner) < 0 ? scaled(normal, -1) : normal;
}

/** A pixel size that was turned or converted gets back the digits that were typed. */
const sizeOf = (step: Vector): number => Number(lengthOf(step).toPrecision(11));

/** The plane that the panels lie about, or the first one's if they surround the sample. */
function poseAround(panels: [DescribedPanel, ...DescribedPanel[]]): Pose {
  const [middle, mean] = [meanOf(panels.map(middleOf)), meanOf(panels.map(normalOf))];
  const isFacing = lengthOf(mean) > 0.5 && dot(middle, mean) > 0.1 * lengthOf(middleOf(panels[0]));
  const normal = isFacing ? unit(mean) : normalOf(panels[0]);
  const distance = dot(isFacing ? middle : panels[0].corner, normal);
  // The least turn that takes the beam to that normal, where there is one.
  const up: Vector =
    normal[2] > -0.99
      ? stepped([1, 0, 0], sumOf([normal, [0, 0, 1]]), -normal[0] / (1 + normal[2]), zero, 0)
      : [1, 0, 0];
  const second = unit(cross(normal, up));
  return poseOf(scaled(normal, distance), [cross(second, normal), second, normal]);
}

/** The pose and the detector of panels that are all one even grid of the array. */
function asOnePlane(
  panels: [DescribedPanel, ...DescribedPanel[]],
  shape: Shape,
): [Pose, Partial<Detector>] | undefined {
  const [first] = panels;
  const normal = normalOf(first);
  const pixelSize: [number, number] = [sizeOf(first.rowStep), sizeOf(first.columnStep)];
  const along = unit(first.columnStep);
  const down = unit(stepped(first.rowStep, along, -dot(first.rowStep, along), zero, 0));
  const onGrid = (row: number, column: number): Vector =>
    stepped(first.corner, down, (row - first.top) * pixelSize[0], along, (column - first.left) * pixelSize[1]);
  const isOnGrid = ({ top, left, height, width, corner, rowStep, columnStep, part, radius }: DescribedPanel): boolean =>
    part === 0 &&
    radius === undefined &&
    [0, height].every((rows) =>
      [0, width].every((columns) => {
        const miss = difference(
          stepped(corner, rowStep, rows, columnStep, columns),
          onGrid(top + rows, left + columns),
        );
        return lengthOf(miss) < rounding * Math.min(...pixelSize);
      }),
    );
  if (!panels.every(isOnGrid)) return undefined;

  // Of the orientations of its hand, the one that needs the least turn about the beam.
  const isRightHanded = dot(cross(down, along), normal) > 0;
  const orientation = isRightHanded ? 3 : down[0] - along[1] < 0 ? 2 : 4;
  const origin = onGrid(orientation === 2 ? shape[0] : 0, orientation === 4 ? shape[1] : 0);
  const axes: Axes = [scaled(down, orientation === 2 ? -1 : 1), scaled(along, orientation === 4 ? -1 : 1), normal];
  return [poseOf(origin, axes), { pixelSize, orientation }];
}

type Group = NonNullable<Described['groups']>[number];

/** From the largest to the smallest. One that holds all panels says nothing, and one that crosses another is left out. */
function nestedGroups({ groups = [], panels }: Described): Group[] {
  const isLoneInPart = (panel: DescribedPanel): boolean =>
    panels.filter(({ part }) => part === panel.part).length === 1;
  const [kept, innermost]: [Group[], Map<DescribedPanel, Group>] = [[], new Map<DescribedPanel, Group>()];
  for (const group of groups.toSorted((a, b) => b.members.length - a.members.length)) {
    const [first] = group.members;
    if (!first || (group.members.length === 1 && !isLoneInPart(first))) continue;
    const outer = innermost.get(first);
    if (group.members.length === (outer?.members ?? panels).length) continue;
    if (group.members.some((member) => innermost.get(member) !== outer)) continue;
    const isTaken = group.name === '' || kept.some(({ name }) => name === group.name);
    const named = { ...group, name: isTaken ? `${group.name || 'group'} ${kept.length + 1}` : group.name };
    kept.push(named);
    for (const member of group.members) innermost.set(member, named);
  }
  return kept;
}

/** A group's origin is amid its panels, so that it turns about that. */
function asFreePanels(described: Described, panels: [DescribedPanel, ...DescribedPanel[]]): [Pose, Partial<Detector>] {
  const pose = poseAround(panels);
  const axes = detectorAxes(pose);
  const whole = { name: null as string | null, origin: scaled(axes[2], pose.distance), axes };
  const holders = new Map(panels.map((panel) => [panel, whole]));
  const within = (outer: typeof whole, origin: Vector, rows: Vector, columns: Vector): LocalFrame => ({
    origin: inAxes(difference(origin, outer.origin), outer.axes),
    rowAxis: inAxes(unit(rows), outer.axes),
    columnAxis: inAxes(unit(columns), outer.axes),
  });
  const groups = nestedGroups(described).flatMap(({ name, members: [first, ...others] }) => {
    if (!first) return [];
    const [members, outer] = [[first, ...others], holders.get(first) ?? whole];
    const own = { name, origin: meanOf(members.map(middleOf)), axes: detectorAxes(poseAround([first, ...others])) };
    for (const member of members) holders.set(member, own);
    return { name, group: outer.name, frame: within(outer, own.origin, own.axes[0], own.axes[1]) };
  });

  const median = (step: 'rowStep' | 'columnStep'): number =>
    panels.map((panel) => sizeOf(panel[step])).sort((a, b) => a - b)[panels.length >> 1] ?? NaN;
  const pixelSize: [number, number] = [median('rowStep'), median('columnStep')];
  const placed = panels.map((panel) => {
    const { corner, rowStep, columnStep, radius, top, left, height, width, name, part } = panel;
    const outer = holders.get(panel) ?? whole;
    const own: [number, number] = [sizeOf(rowStep), sizeOf(columnStep)];
    const size = own[0] === pixelSize[0] && own[1] === pixelSize[1] ? null : own;
    const pixels: DetectorPanel['pixels'] =
      radius === undefined ? { kind: 'grid', size } : { kind: 'cylinder', size, radius, along: 'columns' };
    const frame = within(outer, corner, rowStep, columnStep);
    return { top, left, height, width, name, part, group: outer.name, frame, pixels };
  });
  return [pose, { pixelSize, panels: placed, groups } as Partial<Detector>];
}

/** Refuses what is no geometry, in words that name the panel. */
export function checkedGeometry(geometry: unknown, file: string, names: (string | null)[] = []): Geometry {
  // As it will be when it has been stored, which turns -0 into 0.
  const { data, error } = geometrySchema.safeParse(JSON.parse(JSON.stringify(geometry)));
  if (data) {
    const fault = layoutFault(data.detector);
    if (fault) throw faultIn(file, fault);
    return data;
  }
  const [{ path, message } = { path: [], message: '' }] = error.issues;
  const name = path[1] === 'panels' ? (names[Number(path[2])] ?? Number(path[2]) + 1) : undefined;
  const where = name === undefined ? path.join('.') : `${path.slice(3).join('.')} of the panel “${name}”`;
  throw faultIn(file, `cannot be used (${where}: ${message})`);
}

export function requireFewPanels(count: number, file: string): void {
  if (count > mostPanels)
    throw faultIn(file, `has more than ${mostPanels} panels, which is the most that can be placed`);
}

export function geometryFromPanels(described: Described, file: string): Geometry {
  const [first, ...others] = described.panels;
  if (!first) throw faultIn(file, 'describes no panel');
  const panels: [DescribedPanel, ...DescribedPanel[]] = [first, ...others];
  requireFewPanels(panels.length, file);
  for (const panel of panels) {
    const named = panel.name === null ? 'a panel' : `the panel “${panel.name}”`;
    if (!(lengthOf(cross(panel.rowStep, panel.columnStep)) > 0))
      throw faultIn(file, `the pixels of ${named} have no area`);
    if (!(dot(panel.corner, normalOf(panel)) > 1e-6))
      throw faultIn(file, `${named} lies in a plane through the sample`);
  }
  const reach = (end: (panel: DescribedPanel) => number): number => Math.max(...panels.map(end));
  const extent: Shape = [reach(({ top, height }) => top + height), reach(({ left, width }) => left + width)];
  const names = panels.map(({ name }) => name);
  const finished = ([pose, detector]: [Pose, Partial<Detector>]): Geometry => {
    // An export believes a hand that a crystallographer's file states.
    const statesHand = panels.every((panel) => dot(cross(panel.rowStep, panel.columnStep), normalOf(panel)) > 0);
    const whole = { ...described.detector, ...detector, ...(statesHand && { statesHand }) };
    if (whole.masks?.length === 0) delete whole.masks;
    const beam = { wavelength: described.wavelength };
    return checkedGeometry(
      { detector: whole, pose: { ...pose, motions: described.motions ?? [] }, beam, source: file },
      file,
      names,
    );
  };

  const { shape: stated = extent } = described;
  const hasParts = panels.some(({ part }) => part > 0);
  // Frames that reach a little further have unused rows or columns. Any others are those of another detector.
  const shape = extent.every((size, axis) => size <= (stated[axis] ?? 0) && size > 0.9 * (stated[axis] ?? 0))
    ? stated
    : extent;
  const [pose, layout] = asFreePanels(described, panels);
  const free = finished([pose, { ...layout, shape: hasParts ? null : shape }]);
  const plane = asOnePlane(panels, shape);
  if (!plane) return free;
  const boxes = panels.map(({ top, left, height, width }) => ({ top, left, height, width }));
  const isWhole = boxes.reduce((sum, { height, width }) => sum + height * width, 0) === shape[0] * shape[1];
  const gaps: DetectorMask[] = isWhole ? [] : [{ kind: 'outside', boxes }];
  return finished([plane[0], { ...plane[1], shape, masks: [...(described.detector?.masks ?? []), ...gaps] }]);
}

/** The outer rows and columns of a panel. */
export function edgeMasks(
  { top, left, height, width, part }: DescribedPanel,
  deep: number,
  wide: number,
): DetectorMask[] {
  const [rows, columns] = [Math.min(deep, height), Math.min(wide, width)];
  return [
    ...[top, top + height - rows].map((start) => ({ top: start, left, height: rows, width })),
    ...[left, left + width - columns].map((start) => ({ top, left: start, height, width: columns })),
  ].flatMap((box) => (box.height > 0 && box.width > 0 ? { kind: 'box', part, ...box } : []));
}

/** Turns the laboratory the least way that puts `beam` along its third axis. */
export function alongBeam(beam: Vector): (vector: Vector) => Vector {
  const from = unit(beam);
  if (from[2] < -1 + 1e-9) return ([up, across, along]) => [up, -across, -along];
  const axis = cross(from, [0, 0, 1]);
  return (vector) => stepped(scaled(vector, from[2]), cross(axis, vector), 1, axis, dot(axis, vector) / (1 + from[2]));
}

/** NeXus and CrystFEL: y is up and z runs with the beam. */
export const fromMcStas = ([x, y, z]: Vector): Vector => [y, -x, z];
/** DIALS and HEXRD: y is up and z points at the source. */
export const fromImgCif = ([x, y, z]: Vector): Vector => [y, x, -z];

/** A value that all panels have, if there is one. */
export function sharedBy<Value>(values: Value[]): Value | undefined {
  return values.every((value) => value === values[0]) ? values[0] : undefined;
}
