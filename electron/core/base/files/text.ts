import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { visit } from 'jsonc-parser';
import { FiducialError, type ErrorCode } from '../../../model/errors.ts';
import { readFileSync, statSync } from './on-disk.ts';
import { reading } from './system-errors.ts';

const largestTextBytes = 64 << 20;

/** A file's text, with each line ending in \n. `kind` says what was expected, such as "a PONI file". */
export function readText(file: string, kind: string): string {
  const refuse = (cause: string): FiducialError => new FiducialError('unsupported-file', `${file}: ${cause}`);
  if (reading(file, () => statSync(file)).size > largestTextBytes) throw refuse(`is too large to be ${kind}.`);
  // The Encoding Standard's "decode": UTF-8, or UTF-16 where a byte-order mark says so. The mark is dropped.
  const text = legacyHookDecode(reading(file, () => readFileSync(file)));
  if (text.includes('\0')) throw refuse(`is not UTF-8 text, as ${kind} has to be.`);
  return text.replace(/\r\n?/g, '\n');
}

/** A JSON file's value. Where it is malformed, the message names the line. */
export function readJson(file: string, kind: string, code: ErrorCode = 'unreadable-file'): unknown {
  const text = readText(file, kind);
  try {
    return JSON.parse(text);
  } catch {
    const index = lineOfFault(text);
    const line = text.split('\n')[index]?.trim().slice(0, 80) ?? '';
    const hint = /\d,\d/.test(line) ? ' Numbers in JSON take a decimal point.' : '';
    throw new FiducialError(code, `${file}, line ${index + 1}: is not JSON, as ${kind} has to be ("${line}").${hint}`);
  }
}

/** Counted from 0. JSON.parse does not always say where it stopped. */
function lineOfFault(text: string): number {
  let first: number | undefined;
  try {
    visit(text, { onError: (_cause, _offset, _length, line) => (first ??= line) }, { disallowComments: true });
  } catch {
    // Thousands of open brackets exhaust the stack.
  }
  return first ?? 0;
}
