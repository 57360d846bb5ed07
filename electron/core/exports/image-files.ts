import { writeFile } from 'node:fs/promises';
import type { ImageFormat } from '../../model/exports.ts';
import type { Shape } from '../../model/recipe.ts';
import { native } from '../base/native/addon.ts';
import { validPixelsMark } from '../frames/read-mask.ts';
import type { Region } from './rectangles.ts';

type Image = Uint8Array | Int32Array | Float32Array;
/** `remarks` go into the header of a format that has room for them. */
type Writer = (file: string, shape: Shape, pixels: Image, remarks?: Record<string, string>) => Promise<void> | void;

const types = {
  Uint8Array: { dtype: 'uint8', edf: 'UnsignedByte', npy: '|u1' },
  Int32Array: { dtype: 'int32', edf: 'SignedInteger', npy: '<i4' },
  Float32Array: { dtype: 'float32', edf: 'FloatValue', npy: '<f4' },
} as const;
const typeOf = (pixels: Image): (typeof types)[keyof typeof types] => types[pixels[Symbol.toStringTag]];
const bytesOf = ({ buffer, byteOffset, byteLength }: Image): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** `text` and `end` with spaces between them, so that `before` bytes and the result fill whole blocks. */
function padded(text: string, end: string, block: number, before = 0): string {
  return text.padEnd(Math.ceil((before + text.length + end.length) / block) * block - before - end.length) + end;
}

export const writeTiff: Writer = (file, [rows, columns], pixels, remarks) => {
  const description =
    remarks &&
    Object.entries(remarks)
      .map(([key, value]) => `${key} = ${value}\n`)
      .join('');
  native.writeTiff({ file, dtype: typeOf(pixels).dtype, rows, columns, pixels, description });
};

const reservedInEdf =
  /^(HeaderID|Image|ByteOrder|DataType|Dim_\d|Size|Compression|EDF_\w*|D?Dummy|DataValueOffset|DataRasterConfiguration)$/i;

const writeEdf: Writer = (file, [rows, columns], pixels, remarks = {}) => {
  const keys = {
    HeaderID: 'EH:000001:000000:000000',
    Image: 1,
    ByteOrder: 'LowByteFirst',
    DataType: typeOf(pixels).edf,
    Dim_1: columns,
    Dim_2: rows,
    Size: pixels.byteLength,
  };
  // EDF's keys ignore case, and no remark may pass for one that says how to read the pixels.
  const isFree = ([key]: [string, string]): boolean => !reservedInEdf.test(key);
  const lines = [...Object.entries(keys), ...Object.entries(remarks).filter(isFree)].map(
    ([key, value]) => `${key} = ${value} ;\n`,
  );
  return writeFile(file, [padded(`{\n${lines.join('')}`, '}\n', 512), bytesOf(pixels)]);
};

/** A comment may follow the layout, which NumPy reads as Python. */
function npyHeader(type: string, [rows, columns]: Shape, comment = ''): Buffer {
  const start = Buffer.from('\x93NUMPY\x01\x00\x00\x00', 'latin1');
  const layout = `{'descr': '${type}', 'fortran_order': False, 'shape': (${rows}, ${columns}), }${comment}`;
  const header = padded(layout, '\n', 64, start.length);
  start.writeUInt16LE(header.length, 8);
  return Buffer.concat([start, Buffer.from(header)]);
}

const writeNpy: Writer = (file, shape, pixels) =>
  writeFile(file, [npyHeader(typeOf(pixels).npy, shape), bytesOf(pixels)]);

/** A region of a mask as NumPy's booleans, in which True is a good pixel. */
export function writeValidPixels(
  file: string,
  mask: Uint8Array,
  columns: number,
  { top, left, height, width }: Region,
): Promise<void> {
  const valid = new Uint8Array(height * width);
  for (let row = 0; row < height; row++) {
    const start = (top + row) * columns + left;
    for (let column = 0; column < width; column++) valid[row * width + column] = Number(!mask[start + column]);
  }
  return writeFile(file, [npyHeader('|b1', [height, width], ` ${validPixelsMark}`), valid]);
}

export const imageFiles: Record<ImageFormat, { extension: string; write: Writer }> = {
  tiff: { extension: 'tif', write: writeTiff },
  edf: { extension: 'edf', write: writeEdf },
  npy: { extension: 'npy', write: writeNpy },
};

/** FIT2D's mask: one bit for each pixel, the lowest first, in rows of whole 32-bit words. */
export function writeMsk(file: string, [rows, columns]: Shape, mask: Uint8Array, remark: string): Promise<void> {
  const [headerBytes, rowBytes] = [1024, Math.ceil(columns / 32) * 4];
  const bytes = Buffer.alloc(headerBytes + rows * rowBytes);
  [...Buffer.from('MASK'), columns, rows, 1].forEach((value, index) => bytes.writeInt32LE(value, 4 * index));
  bytes.write(remark, headerBytes - remark.length, 'latin1');
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      if (!mask[row * columns + column]) continue;
      const at = headerBytes + row * rowBytes + (column >> 3);
      bytes[at] = (bytes[at] ?? 0) | (1 << (column & 7));
    }
  }
  return writeFile(file, bytes);
}

export function flipRows(mask: Uint8Array, [rows, columns]: Shape): Uint8Array {
  const flipped = new Uint8Array(mask.length);
  for (let row = 0; row < rows; row++) {
    flipped.set(mask.subarray(row * columns, (row + 1) * columns), (rows - 1 - row) * columns);
  }
  return flipped;
}
