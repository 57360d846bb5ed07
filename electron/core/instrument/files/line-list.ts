import { basename } from 'node:path';
import { FiducialError } from '../../../model/errors.ts';
import type { Calibrant, Line } from '../../../model/recipe/calibrant.ts';
import { parseDecimal } from '../../../model/text/decimal.ts';
import { readText } from '../../base/files/text.ts';

const mostLines = 200;

/** pyFAI's `.D` format: each line begins with a spacing in Å, and a comment may name it as (h k l). */
export function parseLineList(text: string, file: string): Calibrant {
  const lines = text.split(/\r\n|\r|\n/).flatMap((line, index): Line[] => {
    const word = /^\s*([^\s#]+)/.exec(line)?.[1];
    if (word === undefined) return [];
    const spacing = parseDecimal(word);
    if (spacing === undefined || spacing <= 0) {
      const cause = `should begin with a spacing in Å, and begins with "${word.slice(0, 40)}"`;
      throw new FiducialError('unsupported-file', `${file}, line ${index + 1}: ${cause}.`);
    }
    const indices = /#.*?\(\s*(-?\d+)[\s,]+(-?\d+)[\s,]+(-?\d+)\s*\)/.exec(line)?.slice(1);
    const label = indices?.join(indices.every((digits) => digits.length === 1) ? '' : ' ');
    return [{ spacing, label: label ?? `${Number(spacing.toPrecision(5))} Å` }];
  });
  if (lines.length === 0) throw new FiducialError('unsupported-file', `${file}: lists no spacings.`);
  const distinct = lines
    .sort((a, b) => b.spacing - a.spacing)
    .filter((line, i) => line.spacing !== lines[i - 1]?.spacing);
  return { kind: 'list', name: basename(file), lines: distinct.slice(0, mostLines) };
}

export function readLineList(file: string): Calibrant {
  return parseLineList(readText(file, 'a list of spacings'), file);
}
