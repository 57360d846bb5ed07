import { formatInput, type Input } from '../../../model/input.ts';
import type { Shape } from '../../../model/recipe.ts';
import type { MaskReading } from '../../../model/recipe/mask.ts';
import { spread } from '../painting/compose.ts';

/** A mask file's nonzero pixels, as the recipe says that they are meant. */
export function asRead(nonzero: Uint8Array, shape: Shape, reading: MaskReading, panels = 1): Uint8Array {
  const { bad, flipRows, flipColumns } = reading;
  const [rows, columns] = shape;
  const height = rows / panels;
  const bitmap = bad === 'zero' ? spread(nonzero, shape, 0, true) : nonzero;
  if (!flipRows && !flipColumns) return bitmap;
  const flipped = new Uint8Array(bitmap.length);
  for (let row = 0; row < rows; row++) {
    const start = (flipRows ? row + height - 1 - 2 * (row % height) : row) * columns;
    flipped.set(bitmap.subarray(row * columns, (row + 1) * columns), start);
    if (flipColumns) flipped.subarray(start, start + columns).reverse();
  }
  return flipped;
}

export function describeImport(file: Input, { bad, flipRows, flipColumns }: MaskReading): string {
  const flipped = [flipRows && 'rows', flipColumns && 'columns'].filter(Boolean).join(' and ');
  return `${bad} in ${formatInput(file)}${flipped && `, with its ${flipped} flipped`}`;
}
