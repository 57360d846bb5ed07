import type { Region } from './rectangles.ts';

/** The few opcodes of Python's pickle protocol 3 that a tuple of cctbx arrays needs. */
const op = { start: '\x80\x03', stop: '.', mark: '(', tuple: 't', call: 'R', setState: 'b', true: '\x88' };

const littleEndian = (value: number): string => Buffer.from(Uint32Array.of(value).buffer).toString('latin1');
const tuple = (...items: string[]): string => op.mark + items.join('') + op.tuple;
const integers = (...values: number[]): string => tuple(...values.map((value) => `J${littleEndian(value)}`));
const bytes = (content: string): string => `B${littleEndian(content.length)}${content}`;
const object = (name: string, parameters: string[], state: string): string =>
  `cscitbx_array_family_flex_ext\n${name}\n${tuple(...parameters)}${op.call}${state}${op.setState}`;

function flexBool(mask: Uint8Array, columns: number, { top, left, height, width }: Region): string {
  const digits = Buffer.alloc(height * width, '1');
  for (let row = 0; row < height; row++) {
    const start = (top + row) * columns + left;
    for (let column = 0; column < width; column++) if (mask[start + column]) digits[row * width + column] = 0x30;
  }
  const size = integers(height, width);
  const grid = object('grid', [integers(0, 0), size, op.true], size);
  // cctbx puts the count first, behind a byte that says how long the two are.
  return object('bool', [], tuple(grid, bytes(`\x05${littleEndian(digits.length)}${digits.toString('latin1')}`)));
}

/** What DIALS takes as `mask=`: a flex.bool for each panel, in which True is a good pixel. */
export function pickledMask(mask: Uint8Array, columns: number, panels: Region[]): Buffer {
  return Buffer.from(op.start + tuple(...panels.map((panel) => flexBool(mask, columns, panel))) + op.stop, 'latin1');
}
