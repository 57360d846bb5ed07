import { FiducialError } from '../../model/errors.ts';
import type { Point, Shape } from '../../model/recipe.ts';
import type { JungfrauSettings } from '../../model/recipe/maps.ts';

export const moduleShape: Shape = [512, 1024];
export const pixelSide = 75e-6;
const chipSide = 256;
/** Each double pixel takes the room of two. */
const chipPitch = chipSide + 2;

/** For each pixel of an assembled frame, the raw pixel that it shows, or -1, and its share of that pixel. */
export interface Assembly {
  shape: Shape;
  source: Int32Array;
  share: Float32Array;
}

/** How many modules lie down and across a raw frame. */
export function modulesIn([rows, columns]: Shape, purpose: string): Shape {
  const [down, across] = [rows / moduleShape[0], columns / moduleShape[1]];
  if (Number.isInteger(down) && Number.isInteger(across)) return [down, across];
  throw new FiducialError(
    'shape-mismatch',
    `${purpose} needs raw frames of whole JUNGFRAU modules, 512 × 1024 pixels each, but these are ${rows} × ${columns}.`,
  );
}

/** Whether a row or column of a module lies at an edge between two of its chips. */
function isDouble(line: number, length: number): boolean {
  return line > 0 && line < length - 1 && (line + 1) % chipSide < 2;
}

export function doubleLines(shape: Shape): { rows: number[]; columns: number[] } {
  const along = (axis: 0 | 1): number[] =>
    Array.from({ length: shape[axis] - 1 }, (_, line) => line).filter((line) =>
      isDouble(line % moduleShape[axis], moduleShape[axis]),
    );
  return { rows: along(0), columns: along(1) };
}

export function doublePixelMask(shape: Shape): Uint8Array {
  modulesIn(shape, 'Masking double pixels');
  const [height, width] = moduleShape;
  return new Uint8Array(shape[0] * shape[1]).map((_, pixel) =>
    Number(isDouble(Math.floor(pixel / shape[1]) % height, height) || isDouble(pixel % width, width)),
  );
}

/** In metres, of each row or each column of a module. */
export const moduleSizes = (length: number): number[] =>
  Array.from({ length }, (_, line) => (isDouble(line, length) ? 2 : 1) * pixelSide);

const expandedLength = (length: number): number => (length / chipSide) * chipPitch - 2;

type Arrangement = JungfrauSettings['assembly'];

function gridOf({ grid }: Arrangement, [down, across]: Shape): Shape {
  if (!grid || grid[0] * grid[1] === down * across) return grid ?? [down, across];
  const cause = `A grid of ${grid[0]} × ${grid[1]} modules does not fit frames that hold ${down * across}.`;
  throw new FiducialError('bad-option', cause);
}

/** Where each module starts in the raw frame, and its `place` in the assembled one. */
export function assembledModules(
  arrangement: Arrangement,
  raw: Shape,
): { shape: Shape; modules: { top: number; left: number; place: Point }[] } {
  const [down, across] = modulesIn(raw, 'Assembling');
  const [grid, { gap }] = [gridOf(arrangement, [down, across]), arrangement];
  const pitch = (axis: 0 | 1): number => expandedLength(moduleShape[axis]) + gap[axis];
  const modules = Array.from({ length: down * across }, (_, module) => ({
    top: Math.floor(module / across) * moduleShape[0],
    left: (module % across) * moduleShape[1],
    place: { row: Math.floor(module / grid[1]) * pitch(0), column: (module % grid[1]) * pitch(1) },
  }));
  return { shape: [grid[0] * pitch(0) - gap[0], grid[1] * pitch(1) - gap[1]], modules };
}

/** What an assembled row or column shows. Null is empty space. */
type Shown = { module: number; line: number; share: number } | null;

function axisOf(modules: number, length: number, gap: number, shares: boolean): Shown[] {
  const expanded = expandedLength(length);
  return Array.from({ length: modules * (expanded + gap) - gap }, (_, place) => {
    const inModule = place % (expanded + gap);
    const inChip = inModule % chipPitch;
    if (inModule >= expanded || (inChip >= chipSide && !shares)) return null;
    const line = Math.floor(inModule / chipPitch) * chipSide + (inChip >= chipSide ? inChip - 1 : inChip);
    return { module: Math.floor(place / (expanded + gap)), line, share: shares && isDouble(line, length) ? 0.5 : 1 };
  });
}

/** Undefined where frames stay as they are. Sharing double pixels needs the room that assembling makes. */
export function assemblyOf({ enabled, doublePixels, assembly }: JungfrauSettings, raw: Shape): Assembly | undefined {
  const shares = doublePixels === 'share';
  if (!enabled || !(assembly.enabled || shares)) return undefined;
  const [down, across] = modulesIn(raw, 'Assembling');
  const grid = gridOf(assembly, [down, across]);
  const [height, width] = moduleShape;
  const rows = axisOf(grid[0], height, assembly.gap[0], shares);
  const columns = axisOf(grid[1], width, assembly.gap[1], shares);
  const source = new Int32Array(rows.length * columns.length).fill(-1);
  const share = new Float32Array(source.length);
  rows.forEach((row, i) => {
    columns.forEach((column, j) => {
      if (!row || !column) return;
      const module = row.module * grid[1] + column.module;
      const [top, left] = [Math.floor(module / across) * height, (module % across) * width];
      source[i * columns.length + j] = (top + row.line) * raw[1] + left + column.line;
      share[i * columns.length + j] = row.share * column.share;
    });
  });
  return { shape: [rows.length, columns.length], source, share };
}

/** Each value is multiplied by its share to the given power. Empty space is NaN, or 0 among counts. */
export function assemblePlane<T extends Float32Array | Float64Array | Uint32Array>(
  values: T,
  { source, share }: Assembly,
  power: number,
): T {
  const assembled = new (values.constructor as new (length: number) => T)(source.length);
  source.forEach((from, pixel) => {
    assembled[pixel] = from < 0 ? NaN : (values[from] ?? NaN) * (share[pixel] ?? 1) ** power;
  });
  return assembled;
}
