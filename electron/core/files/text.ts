import { readFileSync, statSync } from 'node:fs';
import { FiducialError, type ErrorCode } from '../../contract/errors.ts';
import { reading } from './system-errors.ts';

const largestTextBytes = 64 << 20;

/** UTF-8, or UTF-16 where a byte-order mark says so, as Windows programs write it. The mark is dropped. */
function decode(bytes: Buffer): string {
  const mark = bytes.toString('hex', 0, 2);
  if (mark === 'feff' && bytes.length % 2 === 0) return decode(Buffer.from(bytes).swap16());
  return new TextDecoder(mark === 'fffe' ? 'utf-16le' : 'utf-8').decode(bytes);
}

/** A file's text, with each line ending in \n. `kind` says what was expected, such as "a PONI file". */
export function readText(file: string, kind: string): string {
  const refuse = (cause: string): FiducialError => new FiducialError('unsupported-file', `${file}: ${cause}`);
  if (reading(file, () => statSync(file)).size > largestTextBytes) throw refuse(`is too large to be ${kind}.`);
  const text = decode(reading(file, () => readFileSync(file)));
  if (text.includes('\0')) throw refuse(`is not UTF-8 text, as ${kind} has to be.`);
  return text.replace(/\r\n?/g, '\n');
}

/** A JSON file's value. Where it is malformed, the message names the line. */
export function readJson(file: string, kind: string, code: ErrorCode = 'unreadable-file'): unknown {
  const text = readText(file, kind);
  try {
    return JSON.parse(text);
  } catch {
    const lines = text.slice(0, endOfValidJson(text)).split('\n');
    const line = text.split('\n')[lines.length - 1]?.trim().slice(0, 80) ?? '';
    const hint = /\d,\d/.test(line) ? ' Numbers in JSON take a decimal point.' : '';
    throw new FiducialError(
      code,
      `${file}, line ${lines.length}: is not JSON, as ${kind} has to be ("${line}").${hint}`,
    );
  }
}

/** The parser does not always say where it stopped, so this finds the longest start that only lacks its end. */
function endOfValidJson(text: string): number {
  const canGoOn = (length: number): boolean => {
    try {
      JSON.parse(text.slice(0, length));
      return true;
    } catch (error) {
      const { message } = error as SyntaxError;
      return message.includes('end of JSON') || Number(/position (\d+)/.exec(message)?.[1]) >= length;
    }
  };
  let [good, bad] = [0, text.length + 1];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (canGoOn(middle)) good = middle;
    else bad = middle;
  }
  return good;
}
