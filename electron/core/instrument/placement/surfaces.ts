// Where the pixels of a panel lie in its own frame if they are no even grid. native/geometry/surface.hpp is the same.
// Rows and columns count from the panel's outer corner. Positions are along its rows, its columns and its third axis.
import type { PixelRule } from '../../../model/geometry/detector.ts';
import type { Vector } from '../../../model/geometry/vector.ts';
import type { PixelBox } from '../../base/native/distortion.ts';
import type { Profile, Profiles, Surface } from '../../base/native/geometry.ts';
import { at } from '../../base/typical.ts';

type Size = Pick<PixelBox, 'height' | 'width'>;
export type ProfileRule = Extract<PixelRule, { kind: 'uneven' | 'cylinder' | 'hexagons' }>;

/** The row or the column that holds a point, or the nearest. */
export const indexNear = (point: number, count: number): number => Math.max(0, Math.min(count - 1, Math.floor(point)));

function flatProfile(sizes: number[]): Profile {
  const offsets = new Float64Array(sizes.length + 1);
  sizes.forEach((size, index) => (offsets[index + 1] = at(offsets, index) + size));
  return { offsets, lifts: new Float64Array(offsets.length) };
}

/** With a radius, it bends towards the sample. */
function evenProfile(count: number, size: number, radius?: number): Profile {
  const edges = (place: (length: number) => number): Float64Array =>
    Float64Array.from({ length: count + 1 }, (_, index) => place(index * size));
  if (radius === undefined) return { offsets: edges((length) => length), lifts: edges(() => 0) };
  return {
    offsets: edges((length) => radius * Math.sin(length / radius)),
    lifts: edges((length) => -2 * radius * Math.sin(length / radius / 2) ** 2),
  };
}

function makeProfiles(rule: ProfileRule, { height, width }: Size, size: [number, number]): Profiles {
  if (rule.kind === 'uneven') return { rows: flatProfile(rule.heights), columns: flatProfile(rule.widths), stagger: 0 };
  if (rule.kind === 'hexagons') {
    return { rows: evenProfile(height, size[0]), columns: evenProfile(width, size[1]), stagger: 0.5 };
  }
  const { radius, along } = rule;
  return {
    rows: evenProfile(height, size[0], along === 'rows' ? radius : undefined),
    columns: evenProfile(width, size[1], along === 'columns' ? radius : undefined),
    stagger: 0,
    bend: { radius, along },
  };
}

/** A fit places the same panels thousands of times. */
const made = new WeakMap<ProfileRule, Map<string, Profiles>>();

export function profilesOf(rule: ProfileRule, panel: Size, size: [number, number]): Profiles {
  const known = made.get(rule) ?? new Map<string, Profiles>();
  const key = `${panel.height} ${panel.width} ${size[0]} ${size[1]}`;
  const profiles = known.get(key) ?? makeProfiles(rule, panel, size);
  made.set(rule, known.set(key, profiles));
  return profiles;
}

/** Straight between two edges, and on beyond the last. */
function between(edges: Float64Array, index: number): number {
  const first = indexNear(index, edges.length - 1);
  return at(edges, first) + (index - first) * (at(edges, first + 1) - at(edges, first));
}

/** The point of a pixel that lies `down` and `along` from its first corner, in shares of its sides. */
export function localAt(surface: Surface, row: number, column: number, down: number, along: number): Vector {
  if ('rows' in surface) {
    const { rows, columns, stagger } = surface;
    const [first, second] = [row + down, column + along + (row % 2) * stagger];
    const lift = between(rows.lifts, first) + between(columns.lifts, second);
    return [between(rows.offsets, first), between(columns.offsets, second), lift];
  }
  const { corners, width } = surface;
  const part = (axis: number): number => {
    const own = (row * width + column) * 12 + axis;
    return (
      (1 - along) * ((1 - down) * at(corners, own) + down * at(corners, own + 3)) +
      along * (down * at(corners, own + 6) + (1 - down) * at(corners, own + 9))
    );
  };
  return [part(1), part(2), part(0)];
}

/** What the panel turns about. */
export function middleOf(surface: Surface, { height, width }: Size): Vector {
  return 'rows' in surface ? localAt(surface, 0, 0, height / 2, width / 2) : surface.middle;
}

/** The inverse of a flat profile. */
export function indexAtOffset({ offsets }: Profile, offset: number): number {
  let [low, high] = [0, offsets.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (at(offsets, middle) <= offset) low = middle;
    else high = middle;
  }
  return low + (offset - at(offsets, low)) / (at(offsets, high) - at(offsets, low));
}
