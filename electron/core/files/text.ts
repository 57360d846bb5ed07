import { readFileSync, statSync } from 'node:fs';
import { FiducialError } from '../../contract/errors.ts';
import { reading } from './system-errors.ts';

const largestTextBytes = 64 << 20;

/** A UTF-8 file's text, without its byte-order mark. `kind` says what was expected, such as "a PONI file". */
export function readText(file: string, kind: string): string {
  const refuse = (cause: string): FiducialError => new FiducialError('unsupported-file', `${file}: ${cause}`);
  if (reading(file, () => statSync(file)).size > largestTextBytes) throw refuse(`is too large to be ${kind}.`);
  const text = new TextDecoder().decode(reading(file, () => readFileSync(file)));
  if (text.includes('\0')) throw refuse(`is not UTF-8 text, as ${kind} has to be.`);
  return text;
}
