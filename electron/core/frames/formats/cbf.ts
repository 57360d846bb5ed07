import { dtypeSchema, type Dtype } from '../../../model/series.ts';
import type { FrameLayout, FrameStretch } from '../../base/native/file-types.ts';
import type { FileBytes } from './file-bytes.ts';
import { encodedStretch, frameBytes, rawStretch, requireSameLayout, type Format } from './format.ts';
import { withCifItems } from './imgcif-header.ts';
import { readPilatusHeader } from './pilatus-header.ts';
import { damaged, unsupported } from './refusals.ts';
import { entriesOf, TextHeader, valuesInLines } from './text-header.ts';

const boundary = '--CIF-BINARY-FORMAT-SECTION--';
/** The mark that binary data follow, or the sign that they are written as text. */
// eslint-disable-next-line no-control-regex
const dataMark = /\x0c\x1a\x04\xd5|Content-Transfer-Encoding:\s*(?=(BASE64|QUOTED-PRINTABLE|X-BASE\d+))/i;
const longestHeader = 16 << 20;

function typeOf(file: string, written = 'signed 32-bit integer'): Dtype {
  const [, sign, bits, kind] = /(unsigned|signed) (\d+)-bit (integer|real)/i.exec(written.toLowerCase()) ?? [];
  const dtype = dtypeSchema.safeParse(`${kind === 'real' ? 'float' : sign === 'signed' ? 'int' : 'uint'}${bits ?? ''}`);
  if (!dtype.success) throw unsupported(file, `has pixels of the CBF type ${written}, which is not read`);
  return dtype.data;
}

interface Section {
  layout: FrameLayout;
  stretch: FrameStretch;
  /** The text before it. */
  cif: string;
  end: number;
}

function sectionAfter(bytes: FileBytes, from: number): Section | undefined {
  const { file } = bytes;
  const mark = bytes.search(dataMark, from, longestHeader);
  if (!mark) return undefined;
  if (mark[1]) throw unsupported(file, `holds its pixels as ${mark[1]} text, and only binary CBF is read`);
  const cif = mark.input.slice(0, mark.index);
  const mime = cif.slice(Math.max(0, cif.lastIndexOf(boundary)));
  const keys = new TextHeader(file, 'CBF', entriesOf(mime.split(/[\r\n]+/), ':'));
  const layout = {
    dtype: typeOf(file, keys.get('X-Binary-Element-Type')),
    rows: keys.count('X-Binary-Size-Second-Dimension'),
    columns: keys.count('X-Binary-Size-Fastest-Dimension'),
  };
  const elements = keys.number('X-Binary-Number-of-Elements') ?? layout.rows * layout.columns;
  if (elements !== layout.rows * layout.columns) {
    throw damaged(file, `claims ${elements} pixels for an image of ${layout.rows} × ${layout.columns}`);
  }
  const offset = from + mark.index + mark[0].length;
  const length = keys.count('X-Binary-Size');
  const section = { layout, cif, end: offset + length };

  const method = /conversions\s*=\s*"?x-CBF_(\w+)/i.exec(mime)?.[1]?.toUpperCase() ?? 'NONE';
  if (method === 'NONE') {
    if (length < frameBytes(layout)) throw damaged(file, `its ${length} bytes of data cannot hold its pixels`);
    const bigEndian = /big/i.test(keys.get('X-Binary-Element-Byte-Order') ?? '');
    return { ...section, stretch: rawStretch(bytes, layout, { offset, bigEndian }) };
  }
  if (method !== 'BYTE_OFFSET' || layout.dtype.startsWith('float')) {
    throw unsupported(file, `is compressed as CBF_${method}, and only integers in CBF_BYTE_OFFSET are read`);
  }
  const md5 = Buffer.from(keys.get('Content-MD5') ?? '', 'base64');
  const encoding = { codec: 'byteOffset', md5: md5.length === 16 ? md5 : undefined } as const;
  return { ...section, stretch: encodedStretch(bytes, layout, { offset, length, densest: 1 }, encoding) };
}

export const cbf: Format = {
  name: 'CBF',
  recognises: (bytes) => /^\s*###CBF/i.test(bytes.text(0, 16)) || bytes.start.includes(boundary),

  open(bytes, { isOneOfMany }) {
    const first = sectionAfter(bytes, 0);
    if (!first) throw damaged(bytes.file, 'is a CBF file without binary data, or is cut short');
    const { layout, cif } = first;
    const stretches = [first.stretch];
    // PILATUS files hold one image, and looking for more would mean unpacking each of them here.
    const isSingle = isOneOfMany && cif.includes('_array_data.header_contents');
    for (let next = isSingle ? undefined : sectionAfter(bytes, first.end); next; next = sectionAfter(bytes, next.end)) {
      requireSameLayout(`${bytes.file}, image ${stretches.length}`, next.layout, 'image 0', layout);
      stretches.push(next.stretch);
    }
    const header = withCifItems(readPilatusHeader(cif, ''), cif);
    return { ...layout, stretches, header, readValues: () => valuesInLines(cif.replace(/^[^#\r\n].*$/gm, '')) };
  },
};
