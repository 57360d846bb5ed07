// The two tables of pixel offsets that a PONI may name for a PILATUS.
import { win32 } from 'node:path';
import { FiducialError } from '../../../model/errors.ts';
import type { Detector } from '../../../model/geometry/detector.ts';
import type { Input } from '../../../model/input.ts';
import { namedFile } from './named-file.ts';

type Names = Partial<Record<'x_offset_file' | 'y_offset_file' | 'splinefile', string | null>>;

/** As x and y. In place of a spline they are two names with a comma between them, which a letter tells apart. */
export function offsetTablesIn(config: Names, splineLine?: string): [string, string] | undefined {
  const { x_offset_file: x, y_offset_file: y, splinefile } = config;
  if (x && y) return [x, y];
  const [first, second] = (splinefile ?? splineLine)?.split(',').map((name) => name.trim()) ?? [];
  if (!first || !second) return undefined;
  const isOnly = (letter: string, name: string, other: string): boolean =>
    win32.basename(name).toLowerCase().includes(letter) && !win32.basename(other).toLowerCase().includes(letter);
  return isOnly('y', first, second) || isOnly('x', second, first) ? [second, first] : [first, second];
}

export function findOffsetTables([x, y]: [string, string], poni: string): NonNullable<Detector['offsets']> {
  const found = (name: string): Input => {
    const file = namedFile(name, poni);
    if (file !== undefined) return { file };
    throw new FiducialError(
      'bad-poni',
      `${poni}: needs the table of pixel offsets ${name}, which is not there. Put it beside this file.`,
    );
  };
  return { rows: found(y), columns: found(x) };
}
