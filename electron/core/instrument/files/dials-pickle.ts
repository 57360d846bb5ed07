// DIALS's pickled masks. The opcodes are read as inert data: nothing that the file names is looked up or called.
import type { Shape } from '../../../model/recipe.ts';
import { faultIn } from './faults.ts';

/** Of one panel. Nonzero is bad. */
export interface PanelBitmap {
  shape: Shape;
  bad: Uint8Array;
}

interface Made {
  maker: unknown;
  parameters: unknown;
  state?: unknown;
}
const isMade = (value: unknown): value is Made => typeof value === 'object' && value !== null && 'maker' in value;

/** For the opcodes that bring text or bytes, how many bytes give their length. */
const lengthBytes: Partial<Record<string, number>> = { '\x8c': 1, C: 1, U: 1, X: 4, B: 4, T: 4 };
const tupleSizes: Partial<Record<string, number>> = { ')': 0, ']': 0, '\x85': 1, '\x86': 2, '\x87': 3 };

/** Protocols 2 to 5, as far as arrays of cctbx need them. Text and bytes both become Latin-1 strings. */
function inertValueOf(bytes: Buffer): unknown {
  const [stack, marks, memo]: [unknown[], number[], Map<number, unknown>] = [[], [], new Map<number, unknown>()];
  let at = 0;
  const take = (count: number): Buffer => {
    if (at + count > bytes.length) throw new RangeError('it is cut short');
    return bytes.subarray(at, (at += count));
  };
  const whole = (count: number): number => take(count).readUIntLE(0, count);
  const line = (): string =>
    take(Math.max(0, bytes.indexOf(10, at) + 1 - at))
      .toString('latin1')
      .trim();
  const last = (count: number): unknown[] => stack.splice(stack.length - count);
  const marked = (): unknown[] => stack.splice(marks.pop() ?? 0);
  const append = (items: unknown[]): unknown => stack.push([...[stack.pop()].flat(), ...items]);
  const steps: Partial<Record<string, () => unknown>> = {
    '\x80': () => take(1),
    '\x95': () => take(8),
    '(': () => marks.push(stack.length),
    t: () => stack.push(marked()),
    a: () => append(last(1)),
    e: () => append(marked()),
    c: () => stack.push(`${line()}.${line()}`),
    '\x93': () => stack.push(last(2).map(String).join('.')),
    R: () => stack.push({ parameters: stack.pop(), maker: stack.pop() }),
    b: () => Object.assign(stack.at(-2) ?? {}, { state: stack.pop() }),
    K: () => stack.push(whole(1)),
    M: () => stack.push(whole(2)),
    J: () => stack.push(take(4).readInt32LE()),
    '\x88': () => stack.push(true),
    '\x89': () => stack.push(false),
    '\x94': () => memo.set(memo.size, stack.at(-1)),
    q: () => memo.set(whole(1), stack.at(-1)),
    r: () => memo.set(whole(4), stack.at(-1)),
    h: () => stack.push(memo.get(whole(1))),
    j: () => stack.push(memo.get(whole(4))),
  };
  for (let count = 0; count < 1 << 20; count++) {
    const code = take(1).toString('latin1');
    const [length, size, step] = [lengthBytes[code], tupleSizes[code], steps[code]];
    if (code === '.') return stack.pop();
    if (length !== undefined) stack.push(take(whole(length)).toString('latin1'));
    else if (size !== undefined) stack.push(last(size));
    else if (step) step();
    else break;
  }
  throw new RangeError('it holds more than arrays of flags');
}

function bitmapOf(value: unknown): PanelBitmap {
  const isFlags = isMade(value) && value.maker === 'scitbx_array_family_flex_ext.bool' && Array.isArray(value.state);
  const [grid, content] = isFlags ? (value.state as unknown[]) : [];
  const size: unknown = isMade(grid) && Array.isArray(grid.parameters) && grid.parameters[1];
  // Protocol 2 has no bytes, and spells them as a call that encodes text.
  const digits: unknown = isMade(content) && Array.isArray(content.parameters) ? content.parameters[0] : content;
  const [rows, columns, ...more] = Array.isArray(size) ? size.map(Number) : [];
  if (!rows || !columns || rows < 0 || columns < 0 || more.length > 0 || typeof digits !== 'string')
    throw new RangeError('it holds something other than an image of flags for each panel');
  // The digits follow a count of a few bytes. True is a good pixel.
  const flags = digits.slice(-rows * columns);
  if (flags.length !== rows * columns || /[^01]/.test(flags)) throw new RangeError('its flags do not fill its shape');
  return { shape: [rows, columns], bad: new Uint8Array(Buffer.from(flags, 'latin1')).map((digit) => ~digit & 1) };
}

/** At most `mostPixels` are unpacked, however often the file repeats an array. */
export function readPickledMask(bytes: Buffer, file: string, mostPixels: number): PanelBitmap[] {
  try {
    let pixels = 0;
    return [inertValueOf(bytes)].flat().map((value) => {
      if (pixels > mostPixels) throw new RangeError('it has more pixels than the frames');
      const bitmap = bitmapOf(value);
      pixels += bitmap.bad.length;
      return bitmap;
    });
  } catch (error) {
    throw error instanceof RangeError ? faultIn(file, `is not a DIALS mask that can be read: ${error.message}`) : error;
  }
}
