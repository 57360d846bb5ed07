// The keywords of XDS.INP. A line may hold several, and `!` starts a comment.
import type { FiducialError } from '../../../../model/errors.ts';
import type { Vector } from '../../../../model/geometry/vector.ts';
import type { MaskShape } from '../../../../model/recipe/mask.ts';
import { parseDecimal } from '../../../../model/text/decimal.ts';
import { faultAt, faultIn, quoted } from '../faults.ts';

export interface Entry {
  keyword: string;
  value: string;
  line: number;
}

export const looksLikeXds = (text: string): boolean =>
  /^[^!\n]*\b(ORGX|DIRECTION_OF_DETECTOR_X-AXIS|UNTRUSTED_[A-Z]+)[ \t]*=/im.test(text);

export function entriesOf(text: string): Entry[] {
  return text.split('\n').flatMap((written, index) => {
    const [, ...parts] = (written.split('!', 1)[0] ?? '').split(/(?<!\S)([a-z][^\s=]*)[ \t]*=/i);
    return parts.flatMap((keyword, at) =>
      at % 2 === 0 ? { keyword: keyword.toUpperCase(), value: parts[at + 1]?.trim() ?? '', line: index + 1 } : [],
    );
  });
}

/** Of the whole file, or of one segment. The last of a keyword wins. */
export class Keywords {
  constructor(
    readonly entries: Entry[],
    private readonly file: string,
  ) {}

  private last(keyword: string): Entry | undefined {
    return this.entries.findLast((entry) => entry.keyword === keyword);
  }

  has(keyword: string): boolean {
    return Boolean(this.last(keyword)?.value);
  }

  refuse(keyword: string, cause: string): FiducialError {
    const line = this.last(keyword)?.line;
    return line === undefined ? faultIn(this.file, cause) : faultAt(this.file, line, cause);
  }

  private parsed({ keyword, value, line }: Entry, count: number): number[] {
    const numbers = value
      .split(/[\s,]+/)
      .flatMap((word) => (word ? (parseDecimal(word.replace(/d/i, 'e')) ?? NaN) : []));
    if (numbers.length === count && numbers.every((each) => Math.abs(each) < 1e15)) return numbers;
    const form = count === 1 ? 'one number with a decimal point' : `${count} numbers with decimal points`;
    throw faultAt(this.file, line, `${keyword} should be ${form}, and is ${quoted(value)}`);
  }

  numbers(keyword: string, count: number, otherwise?: number[]): number[] {
    const entry = this.last(keyword);
    if (entry) return this.parsed(entry, count);
    if (otherwise) return otherwise;
    throw faultIn(this.file, `has no ${keyword}, without which XDS cannot place the pixels`);
  }

  number(keyword: string, otherwise?: number): number {
    return this.numbers(keyword, 1, otherwise === undefined ? undefined : [otherwise])[0] ?? NaN;
  }

  direction(keyword: string, otherwise?: Vector): Vector {
    const vector = this.numbers(keyword, 3, otherwise) as Vector;
    if (Math.hypot(...vector) === 0) throw this.refuse(keyword, `${keyword} has no direction`);
    return vector;
  }

  /** The first pixel's centre is 1, 1, and a rectangle's bounds lie outside it. */
  untrusted(): MaskShape[] {
    return this.entries.flatMap((entry): MaskShape | [] => {
      const [, kind] = /^UNTRUSTED_(RECTANGLE|ELLIPSE|QUADRILATERAL)$/.exec(entry.keyword) ?? [];
      if (kind === undefined) return [];
      const values = this.parsed(entry, kind === 'QUADRILATERAL' ? 8 : 4);
      if (kind === 'QUADRILATERAL') {
        const corner = (at: number): number => (values[at] ?? 0) - 0.5;
        return { kind: 'polygon', points: [0, 2, 4, 6].map((at) => ({ column: corner(at), row: corner(at + 1) })) };
      }
      const [x1 = 0, x2 = 0, y1 = 0, y2 = 0] = values;
      const shape: MaskShape =
        kind === 'ELLIPSE'
          ? { kind: 'ellipse', top: y1 - 0.5, left: x1 - 0.5, height: y2 - y1, width: x2 - x1 }
          : { kind: 'rectangle', top: y1, left: x1, height: y2 - y1 - 1, width: x2 - x1 - 1 };
      return shape.height > 0 && shape.width > 0 ? shape : [];
    });
  }
}
