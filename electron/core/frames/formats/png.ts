import { encodedStretch, type Format } from './format.ts';
import { unsupported } from './refusals.ts';

/** By colour type: grey, RGB, a palette of RGB, grey with alpha, RGBA. */
const samplesOfType: Partial<Record<number, number>> = { 0: 1, 2: 3, 3: 3, 4: 2, 6: 4 };

export const png: Format = {
  name: 'PNG',
  recognises: (bytes) => bytes.text(0, 8) === '\x89PNG\r\n\x1a\n' && bytes.start.length >= 26,

  open(bytes) {
    const { file, start, size } = bytes;
    const [bits, samples] = [start.readUInt8(24), samplesOfType[start.readUInt8(25)]];
    if (!samples || (bits > 8 && samples > 1)) {
      throw unsupported(file, `is a PNG of ${bits}-bit colour, and only 8-bit colour and grey are read`);
    }
    const dtype = bits > 8 ? 'uint16' : 'uint8';
    const layout = { dtype, rows: start.readUInt32BE(20), columns: start.readUInt32BE(16) } as const;
    // Deflate packs at most 1032 bytes into one.
    const stretch = encodedStretch(
      bytes,
      layout,
      { offset: 0, length: size, densest: (1032 * 8) / bits },
      { codec: 'png' },
    );
    return { ...layout, samples, stretches: [stretch] };
  },
};
