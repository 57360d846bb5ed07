import { FiducialError } from '../../../model/errors.ts';
import type { FileBytes } from './file-bytes.ts';
import { checkLimits, describeLayout, frameBytes, rawStretch, type Found, type OpenOptions } from './format.ts';
import { damaged } from './refusals.ts';

/** Frames whose shape and type the user gives. They must fill the file exactly, which catches most slips. */
export function openHeaderless(bytes: FileBytes, { shape, dtype, order, offset = 0, skip = 0 }: OpenOptions): Found {
  const { file, size } = bytes;
  if (!shape || !dtype) {
    throw new FiducialError('bad-option', `${file}: headerless data need both a shape and a type (dtype).`);
  }
  const [rows = 0, columns = 0] = shape.split('x').map(Number);
  checkLimits(file, rows, columns, 1);
  const layout = { dtype, rows, columns };
  const stride = skip + frameBytes(layout);
  const count = (size - offset) / stride;
  if (count < 1 || !Number.isInteger(count)) {
    const data = `${size} bytes${offset ? `, less an offset of ${offset},` : ''}`;
    throw damaged(file, `its ${data} are no whole number of ${describeLayout(layout)} frames of ${stride} bytes`);
  }
  const stretch = rawStretch(bytes, layout, { offset: offset + skip, count, stride, bigEndian: order === 'big' });
  return { ...layout, format: 'headerless raw', stretches: [stretch] };
}
