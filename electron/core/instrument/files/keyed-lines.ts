import type { z } from 'zod';
import type { FiducialError } from '../../../model/errors.ts';
import { parseDecimal } from '../../../model/text/decimal.ts';
import { faultAt, faultIn, quoted } from './faults.ts';

const constants: Partial<Record<string, number | null>> = { none: null, true: 1, false: 0 };
const deepest = 8;

/** Nested lists and tuples of numbers, as Python and NumPy print them. Undefined for anything else. */
function parseLists(text: string): unknown {
  const plain = text
    .replace(/\b(?:np|numpy)\.(?:float|u?int)\d*\(([^()]*)\)/gi, '$1')
    .replace(/\b(?:np\.)?array\(([^()]*)\)/gi, '$1');
  const open: unknown[][] = [[]];
  for (const [token] of plain.matchAll(/[[\]()]|[^\s,[\]()]+/g)) {
    const opens = token === '[' || token === '(';
    if (token === ']' || token === ')') {
      if (open.pop() && open.length === 0) return undefined;
      continue;
    }
    const item: unknown = opens ? [] : (parseDecimal(token) ?? constants[token.toLowerCase()]);
    if (item === undefined || typeof item === 'function' || open.length > deepest) return undefined;
    open.at(-1)?.push(item);
    if (opens) open.push(item as unknown[]);
  }
  return open.length === 1 && open[0]?.length === 1 ? open[0][0] : undefined;
}

/** A file with a name and a value on each line. Names ignore case, `#` starts a comment, and the last of a name wins. */
export class KeyedLines {
  private readonly entries = new Map<string, { value: string; line: number }>();

  /** `kind` is what the file was taken for, as in "a GSAS-II mask". */
  constructor(
    text: string,
    private readonly file: string,
    private readonly kind: string,
    separator: RegExp,
  ) {
    text.split('\n').forEach((written, index) => {
      const content = written.replace(/(^|\s)#.*/s, '').trim();
      const found = separator.exec(content);
      if (!found) return;
      const value = content.slice(found.index + found[0].length).trim();
      this.entries.set(content.slice(0, found.index).trim().toLowerCase(), { value, line: index + 1 });
    });
  }

  refuse(key: string, cause: string): FiducialError {
    const line = this.entries.get(key.toLowerCase())?.line;
    return line === undefined ? faultIn(this.file, cause) : faultAt(this.file, line, cause);
  }

  text(key: string): string | undefined {
    return this.entries.get(key.toLowerCase())?.value;
  }

  private required(key: string): string {
    const text = this.text(key);
    if (text === undefined) throw this.refuse(key, `has no ${key}, which ${this.kind} needs`);
    return text;
  }

  number(key: string, otherwise?: number): number {
    if (otherwise !== undefined && this.text(key) === undefined) return otherwise;
    const text = this.required(key);
    const value = parseDecimal(text) ?? (/^(np|numpy)\./i.test(text) ? parseLists(text) : undefined);
    if (typeof value !== 'number') throw this.refuse(key, `${key} should be a number, and is ${quoted(text)}`);
    return value;
  }

  positive(key: string): number {
    const value = this.number(key);
    if (value <= 0) throw this.refuse(key, `${key} must be greater than zero, and is ${value}`);
    return value;
  }

  /** In metres, from Å. */
  wavelength(key: string): number | null {
    return this.text(key) === undefined ? null : this.positive(key) * 1e-10;
  }

  /** `form` says in words what the schema asks for. The value is parsed, and never run. */
  lists<Value>(key: string, schema: z.ZodType<Value>, form: string, otherwise?: Value): Value {
    if (otherwise !== undefined && this.text(key) === undefined) return otherwise;
    const text = this.required(key);
    const { data, error } = schema.safeParse(parseLists(text));
    if (error) throw this.refuse(key, `${key} should be ${form}, and is ${quoted(text)}`);
    return data;
  }
}
