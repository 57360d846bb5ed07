import { dtypeSchema } from '../../../model/series.ts';
import { product, stackShapeOf } from './array-shape.ts';
import { checkLimits, encodedStretch, frameBytes, rawStretch, type Format } from './format.ts';
import { damaged, unsupported } from './refusals.ts';

const kinds: Partial<Record<string, string>> = { i: 'int', u: 'uint', b: 'uint', f: 'float' };

export const npy: Format = {
  name: 'npy',
  recognises: (bytes) => bytes.text(0, 6) === '\x93NUMPY' && bytes.start.length >= 12,

  open(bytes, { component }) {
    const { file, start } = bytes;
    const [from, length] = start[6] === 1 ? [10, start.readUInt16LE(8)] : [12, start.readUInt32LE(8)];
    const text = bytes.text(from, Math.min(length, 1 << 20));
    const value = (key: string, pattern: string): string | undefined =>
      new RegExp(`['"]${key}['"]\\s*:\\s*${pattern}`).exec(text)?.[1];
    const lengths = value('shape', '\\(([\\d\\s,L]*)\\)');
    const isColumnMajor = value('fortran_order', '(True|False)');
    if (lengths === undefined || !isColumnMajor) throw damaged(file, 'its npy header is damaged');

    // Nothing but plain numbers is looked at, so a pickle is never opened.
    const type = value('descr', `['"]([^'"]*)`) ?? 'records';
    const [, order, kind = '', size] = /^([<>|=]?)([iubf])(\d+)$/.exec(type) ?? [];
    const dtype = dtypeSchema.safeParse(`${kinds[kind] ?? ''}${8 * Number(size)}`).data;
    if (!dtype) throw unsupported(file, `holds NumPy values of the type ${type}, which is not read`);
    const shape = (lengths.match(/\d+/g) ?? []).map(Number);
    if (shape.length < 2) throw unsupported(file, `holds an array of ${shape.length} axes, which is no image`);

    const { leading, rows, columns, samples } = stackShapeOf(shape, dtype, component !== undefined);
    const layout = { dtype, rows, columns };
    const stored = { ...layout, columns: columns * (samples ?? 1) };
    const [offset, count, bigEndian] = [from + length, product(leading), order === '>'];
    if (isColumnMajor === 'False')
      return { ...layout, samples, stretches: [rawStretch(bytes, stored, { offset, count, bigEndian })] };

    if (samples || leading.length > 1) throw unsupported(file, 'holds an array of this shape in Fortran order');
    checkLimits(file, rows, columns, count);
    const place = { offset, length: count * frameBytes(layout), densest: 1 };
    const stretch = encodedStretch(bytes, layout, place, { codec: 'columnMajor', frames: count, bigEndian });
    return { ...layout, stretches: [{ ...stretch, count }] };
  },
};
