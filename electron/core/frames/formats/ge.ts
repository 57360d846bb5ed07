import type { Dtype } from '../../../model/series.ts';
import type { FileBytes } from './file-bytes.ts';
import { frameBytes, rawStretch, type Format } from './format.ts';
import { unsupported } from './refusals.ts';

const types: Partial<Record<number, Dtype>> = { 8: 'uint8', 16: 'uint16', 32: 'uint32' };
/** Newer firmware leaves the header blank, or fills it with EDF keys, and always writes these. */
const usual = { dtype: 'uint16', rows: 2048, columns: 2048, offset: 8192 } as const;

const hasOwnHeader = (bytes: FileBytes): boolean => bytes.text(0, 5) === 'ADEPT' && bytes.start.length >= 30;
const usualFrames = (bytes: FileBytes): number => (bytes.size - usual.offset) / frameBytes(usual);

export const ge: Format = {
  name: 'GE',
  recognises: (bytes) =>
    hasOwnHeader(bytes) ||
    (/^(\0{10}|\s*\{[^}]*\bNum_Images\s*=)/.test(bytes.text(0, usual.offset)) &&
      Number.isInteger(usualFrames(bytes)) &&
      usualFrames(bytes) > 0),

  open(bytes) {
    const header = { detector: { value: 'GE a-Si flat panel', source: 'the GE format' } };
    if (!hasOwnHeader(bytes)) {
      const { offset, ...layout } = usual;
      return { ...layout, header, stretches: [rawStretch(bytes, layout, { offset, count: usualFrames(bytes) })] };
    }
    const { start, file } = bytes;
    const dtype = types[start.readUInt16LE(28)];
    if (!dtype) throw unsupported(file, `has GE pixels of ${start.readUInt16LE(28)} bits`);
    const layout = { dtype, rows: start.readUInt16LE(24), columns: start.readUInt16LE(26) };
    // A standard header and the user's lie before the frames.
    const offset = start.readUInt32LE(12) + start.readUInt32LE(18);
    return { ...layout, header, stretches: [rawStretch(bytes, layout, { offset, count: start.readUInt16LE(22) })] };
  },
};
