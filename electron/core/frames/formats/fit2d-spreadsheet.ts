// FIT2D's spreadsheet: a line with the numbers of columns and rows, and then a line of numbers for each row.
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { FileBytes } from './file-bytes.ts';
import { encodedStretch, type Format } from './format.ts';
import { damaged } from './refusals.ts';

/** More than any number takes with its padding. */
const mostCharactersOfPixel = 64;

function titleOf(
  bytes: FileBytes,
): (Record<'rows' | 'columns' | 'headerLines', number> & { commaSeparates: boolean }) | undefined {
  const lines = legacyHookDecode(bytes.start).split(/\r\n?|\n/);
  const index = lines.findIndex((line) => !/^[\s,;"]*(#|$)/.test(line));
  const [, columns, separator = '', rows, rest = ''] =
    /^[\s,;"]*(\d+)([\s,;"]+)(\d+)(.*)/.exec(lines[index] ?? '') ?? [];
  // Without FIT2D's own words, only the name tells it from any other table.
  const isSpreadsheet = /^[\s,;"]+start\W+pixel/i.test(rest) || /\.spr(\.gz|\.bz2)?$/i.test(bytes.file);
  if (columns === undefined || !isSpreadsheet) return undefined;
  return {
    rows: Number(rows),
    columns: Number(columns),
    headerLines: index + 1,
    commaSeparates: separator.includes(','),
  };
}

export const fit2dSpreadsheet: Format = {
  name: 'FIT2D spreadsheet',
  recognises: (bytes) => titleOf(bytes) !== undefined,

  open(bytes) {
    const { file, size, start } = bytes;
    const title = titleOf(bytes);
    if (!title) throw damaged(file, 'has no line with its numbers of columns and rows');
    const { rows, columns, ...text } = title;
    const layout = { dtype: 'float32', rows, columns } as const;
    const mark = getBOMEncoding(start);
    const [offset, characterBytes] = [Number(mark === 'utf-16be'), mark?.startsWith('utf-16') ? 2 : 1];
    const length = size - offset;
    if (length > start.length + (rows * columns + rows) * mostCharactersOfPixel * characterBytes) {
      throw damaged(file, `is far too long for the ${rows} × ${columns} numbers that its first line claims`);
    }
    const encoding = { codec: 'spreadsheet', characterBytes, ...text } as const;
    return { ...layout, stretches: [encodedStretch(bytes, layout, { offset, length, densest: 0.5 }, encoding)] };
  },
};
