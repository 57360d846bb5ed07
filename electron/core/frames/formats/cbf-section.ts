// One binary section of a CBF file.
import { dtypeSchema, type Dtype } from '../../../model/series.ts';
import type { FrameLayout, FrameStretch } from '../../base/native/file-types.ts';
import type { FileBytes } from './file-bytes.ts';
import { encodedStretch, frameBytes, rawStretch } from './format.ts';
import { dimensionsIn } from './imgcif-header.ts';
import { damaged, unsupported } from './refusals.ts';
import { entriesOf, TextHeader } from './text-header.ts';

export const boundary = '--CIF-BINARY-FORMAT-SECTION--';
/** The mark that binary data follow, or the sign that they are written as text. */
// eslint-disable-next-line no-control-regex
const dataMark = /\x0c\x1a\x04\xd5|Content-Transfer-Encoding:\s*(?=(BASE64|QUOTED-PRINTABLE|X-BASE\d+))/i;
export const longestHeader = 16 << 20;
/** A run of 128 pixels that are as predicted takes six bits. */
const densestPacking = 171;
const wayOut = `Convert it with "cif2cbf -i FILE -o NEW.cbf -c none -e none", which comes with CBFlib`;

function typeOf(file: string, written = 'signed 32-bit integer'): Dtype {
  const [, sign, bits, kind] = /(unsigned|signed) (\d+)-bit (integer|real)/i.exec(written.toLowerCase()) ?? [];
  const dtype = dtypeSchema.safeParse(`${kind === 'real' ? 'float' : sign === 'signed' ? 'int' : 'uint'}${bits ?? ''}`);
  if (!dtype.success) throw unsupported(file, `has pixels of the CBF type ${written}, which is not read`);
  return dtype.data;
}

export interface Section {
  /** With the layers of an array of three dimensions one below the other. */
  layout: FrameLayout;
  layers: number;
  stretch: FrameStretch;
  /** The text before it. */
  cif: string;
  end: number;
}

const dimensionKeys = ['Fastest', 'Second', 'Third'].map((name) => `X-Binary-Size-${name}-Dimension`);

/** The fastest first. Files from before 2007 give them only in the CIF text. */
function dimensionsOf(keys: TextHeader, cif: string): number[] {
  const [first = ''] = dimensionKeys;
  const inCif = keys.get(first) ? [] : dimensionsIn(cif);
  return inCif.length > 1
    ? inCif
    : dimensionKeys.map((key, axis) => (axis < 2 || keys.number(key) ? keys.count(key) : 1));
}

/** `firstCif` is the text before the file's first section. */
export function sectionAfter(bytes: FileBytes, from: number, firstCif?: string): Section | undefined {
  const { file } = bytes;
  const mark = bytes.search(dataMark, from, longestHeader);
  if (!mark) return undefined;
  if (mark[1]) throw unsupported(file, `holds its pixels as ${mark[1]} text, and only binary CBF is read. ${wayOut}`);
  const cif = mark.input.slice(0, mark.index);
  const mime = cif.slice(Math.max(0, cif.lastIndexOf(boundary)));
  const keys = new TextHeader(file, 'CBF', entriesOf(mime.split(/[\r\n]+/), ':'));
  const [columns = 0, layerRows = 0, layers = 1] = dimensionsOf(keys, firstCif ?? cif);
  const layout = { dtype: typeOf(file, keys.get('X-Binary-Element-Type')), rows: layers * layerRows, columns };
  const elements = keys.number('X-Binary-Number-of-Elements') ?? layout.rows * columns;
  if (elements !== layout.rows * columns) {
    throw damaged(file, `claims ${elements} pixels for an image of ${layout.rows} × ${columns}`);
  }
  const offset = from + mark.index + mark[0].length;
  const length = keys.count('X-Binary-Size');
  const section = { layout, layers, cif, end: offset + length };

  const method = /conversions\s*=\s*"?x-CBF_(\w+)/i.exec(mime)?.[1]?.toUpperCase() ?? 'NONE';
  if (method === 'NONE') {
    if (length < frameBytes(layout)) throw damaged(file, `its ${length} bytes of data cannot hold its pixels`);
    const bigEndian = /big/i.test(keys.get('X-Binary-Element-Byte-Order') ?? '');
    return { ...section, stretch: rawStretch(bytes, layout, { offset, bigEndian }) };
  }
  const digest = Buffer.from(keys.get('Content-MD5') ?? '', 'base64');
  const md5 = digest.length === 16 ? digest : undefined;
  if (method === 'BYTE_OFFSET' && !layout.dtype.startsWith('float')) {
    const place = { offset, length, densest: 1 };
    return { ...section, stretch: encodedStretch(bytes, layout, place, { codec: 'byteOffset', md5 }) };
  }
  if (!/^PACKED(_V2)?$/.test(method) || layout.dtype.endsWith('64')) {
    throw unsupported(file, `holds ${layout.dtype} compressed as CBF_${method}, which is not read. ${wayOut}`);
  }
  const encoding = {
    ...({ codec: 'packedCbf', md5, layerRows, isVersion2: method === 'PACKED_V2' } as const),
    // A writer that is given no dimensions has no rows to predict from.
    isFlat: /;\s*"?flat\b/i.test(mime) || !dimensionKeys.some((key) => keys.number(key)),
    areLayersIndependent: /uncorrelated_sections/i.test(mime),
  };
  return { ...section, stretch: encodedStretch(bytes, layout, { offset, length, densest: densestPacking }, encoding) };
}
