import type { Header } from '../../../model/series.ts';
import { parseDecimal } from '../../../model/text/decimal.ts';
import { encodedStretch, madeMask, type Format, type OwnMask } from './format.ts';
import { damaged, unsupported } from './refusals.ts';
import { stated } from './text-header.ts';

const headerBytes = 4096;
/** The first word, by which the byte order is told. */
const mark = 1234;

/** The scanner reads a disc, and writes zeros around it. */
export function cornersOutsideDisc(size: number): OwnMask {
  const pixels = new Uint8Array(size * size).fill(1);
  const radius = size / 2;
  for (let row = 0; row < size; row++) {
    const left = Math.ceil(radius - Math.sqrt(radius ** 2 - (row + 0.5 - radius) ** 2) - 0.5);
    pixels.fill(0, row * size + left, (row + 1) * size - left);
  }
  return madeMask(size, size, pixels, 'the corners outside the mar345 disc');
}

function headerOf(word: (index: number) => number, text: string): Header {
  const source = (key: string): string => `mar345 header, ${key}`;
  const written = (pattern: RegExp): number | undefined => parseDecimal(pattern.exec(text)?.[1] ?? '');
  // A pixel size of 1 stands for none.
  const pixel = (index: number): Header['pixelWidth'] =>
    word(index) > 1 ? stated(word(index) * 1e-6, 'm', source('PIXEL')) : undefined;
  return {
    detector: { value: /^DETECTOR +(\S+)/m.exec(text)?.[1] ?? 'mar345', source: 'mar345 header' },
    detectorType: { value: 'integrating', source: 'mar345 header' },
    pixelWidth: pixel(6),
    pixelHeight: pixel(7),
    wavelength: stated(word(8) * 1e-16, 'm', source('WAVELENGTH')),
    distance: stated(word(9) * 1e-6, 'm', source('DISTANCE')),
    beamColumn: stated(written(/^CENTER +X +(\S+)/m), 'px', source('CENTER')),
    beamRow: stated(written(/^CENTER .* Y +(\S+)/m), 'px', source('CENTER')),
    exposure: stated(written(/^TIME +(\S+)/m), 's', source('TIME')),
    saturation: stated(250_000, 'counts', "the mar345 scanner's range"),
  };
}

export const mar345: Format = {
  name: 'mar345',
  recognises: ({ start }) =>
    start.length >= headerBytes &&
    [start.readInt32LE(), start.readInt32BE()].includes(mark) &&
    start.includes('mar research'),

  open(bytes, { role }) {
    const { file, start, size } = bytes;
    const bigEndian = start.readInt32BE() === mark;
    const word = (index: number): number => (bigEndian ? start.readUInt32BE(4 * index) : start.readUInt32LE(4 * index));
    if (word(3) === 2) throw unsupported(file, 'is a mar345 spiral, which the scanner has yet to turn into an image');
    const overflows = word(2);
    const tableBytes = Math.ceil(overflows / 8) * 64;
    bytes.requireLength(headerBytes + tableBytes);

    const title = /\nCCP4 packed image( V2)?, X: (\d+), Y: (\d+)\n/.exec(bytes.text(headerBytes + tableBytes, 4096));
    if (!title) throw damaged(file, 'has no packed image after its mar345 header and overflow table');
    if (title[1]) throw unsupported(file, 'is packed with version 2 of the CCP4 method, and only version 1 is read');
    const layout = { dtype: 'uint32', columns: Number(title[2]), rows: Number(title[3]) } as const;
    if (layout.columns !== word(1)) throw damaged(file, 'its mar345 header and its packed image differ in size');

    // The table ends where the title begins.
    const offset = headerBytes + title.index;
    const encoding = { codec: 'mar345', overflows, packedOffset: tableBytes + title[0].length, bigEndian } as const;
    const stretches = [encodedStretch(bytes, layout, { offset, length: size - offset, densest: 171 }, encoding)];
    return {
      ...layout,
      stretches,
      header: headerOf(word, bytes.text(64, headerBytes - 64)),
      ownMasks: layout.rows === layout.columns && role === 'series' ? [cornersOutsideDisc(layout.rows)] : [],
    };
  },
};
