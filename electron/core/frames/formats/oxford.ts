// The frames of Oxford Diffraction's and Rigaku's CrysAlis: six lines of text, sections of binary values, and pixels.
import { noticesOf, warning } from '../../../model/notice.ts';
import type { Header } from '../../../model/series.ts';
import type { FrameLayout, FrameStretch } from '../../base/native/file-types.ts';
import type { FileBytes } from './file-bytes.ts';
import { encodedStretch, rawStretch, type Format } from './format.ts';
import { damaged, unsupported } from './refusals.ts';
import { stated, TextHeader } from './text-header.ts';

/** Where each section starts. */
const [general, special, goniometer, statistics] = [256, 768, 1536, 2560];
const detectors: Partial<Record<number, string>> = {
  0: 'Sapphire CCD',
  1: 'Sapphire2 CCD',
  2: 'Sapphire3 CCD',
  3: 'Onyx CCD',
  7: 'PILATUS',
  12: 'HyPix-Arc 150°',
  14: 'HyPix-Arc 100°',
};
const circles = ['omega', 'theta', 'kappa', 'phi'];

/** In radians, at the start of the exposure. The motors count in steps. */
function angleOf(start: Buffer, circle: string): number {
  const index = circles.indexOf(circle);
  return start.readInt32LE(goniometer + 284 + 4 * index) * start.readDoubleLE(goniometer + 368 + 8 * index);
}

function headerOf(start: Buffer): Header {
  const source = (name: string): string => `Oxford Diffraction header, ${name}`;
  const double = (offset: number): number => start.readDoubleLE(offset);
  const [alpha1, alpha2, alpha] = [double(goniometer + 568), double(goniometer + 576), double(goniometer + 584)];
  const pixel = (offset: number): Header['pixelWidth'] =>
    stated(double(special + offset) / 1000, 'm', source('pixel size'));
  // Type 0 is also what a converter leaves, which then gives no size of the chip either.
  const name = start.readUInt16LE(general + 22) > 0 ? detectors[start.readInt32LE(special + 548)] : undefined;
  // A binned frame's centre is not in its own pixels, and the header does not say in which.
  const isBinned = start.readUInt16LE(general) > 1 || start.readUInt16LE(general + 2) > 1;
  const beam = (offset: number): Header['beamRow'] =>
    isBinned ? undefined : stated(double(goniometer + offset), 'px', source('beam centre'));
  return {
    detector: name === undefined ? undefined : { value: name, source: source('detector type') },
    pixelWidth: pixel(568),
    pixelHeight: pixel(576),
    wavelength: stated((alpha > alpha1 && alpha < alpha2 ? alpha : alpha1) * 1e-10, 'm', source('wavelength')),
    distance: stated(double(goniometer + 712) / 1000, 'm', source('distance')),
    armAngle: stated(angleOf(start, 'theta'), 'rad', source('theta')),
    beamColumn: beam(664),
    beamRow: beam(672),
    exposure: stated(double(special + 480), 's', source('exposure time')),
    saturation: stated(start.readInt32LE(special + 472), 'counts', source('overflow threshold')),
  };
}

function stretchOf(bytes: FileBytes, keys: TextHeader, layout: FrameLayout): FrameStretch {
  const [offset, compression = ''] = [keys.count('NHEADER'), keys.get('COMPRESSION')];
  if (offset < statistics) throw damaged(bytes.file, `claims an Oxford Diffraction header of only ${offset} bytes`);
  bytes.requireLength(offset + 4, compression === 'TY6');
  if (compression === 'TY6') {
    const length = 4 + bytes.at(offset, 4).readUInt32LE() + 4 * layout.rows;
    return encodedStretch(
      bytes,
      layout,
      { offset, length, densest: 16 },
      { codec: 'oxford', version: 6, shortCount: 0 },
    );
  }
  if (compression === 'TY1' || compression === 'TY5') {
    const shortCount = keys.count('OI');
    const length = layout.rows * layout.columns + 2 * shortCount + 4 * keys.count('OL');
    const encoding = { codec: 'oxford', version: Number(compression.slice(2)), shortCount } as const;
    return encodedStretch(bytes, layout, { offset, length, densest: 1 }, encoding);
  }
  if (!compression.startsWith('TY')) return rawStretch(bytes, layout, { offset });
  throw unsupported(
    bytes.file,
    `has the Oxford Diffraction compression ${compression}, and only TY1, TY5 and TY6 are read`,
  );
}

export const oxford: Format = {
  name: 'Oxford Diffraction',
  recognises: (bytes) => /^OD .*[\r\n]+COMPRESSION=/.test(bytes.text(0, 80)),

  open(bytes) {
    const { file, start } = bytes;
    if (start.length < statistics) throw damaged(file, 'is cut short within its Oxford Diffraction header');
    const pairs = [...bytes.text(0, general).matchAll(/([A-Z]+)= *(\w+)/g)];
    const keys = new TextHeader(
      file,
      'Oxford Diffraction',
      pairs.map(([, key = '', value = '']) => [key, value]),
    );
    const layout = { dtype: 'int32', rows: keys.count('NY'), columns: keys.count('NX') } as const;
    const header = headerOf(start);
    const angles = circles.map((name) => ({ name, unit: 'deg', values: (angleOf(start, name) * 180) / Math.PI }));
    const bent =
      'is from a HyPix-Arc, whose modules stand at angles to each other. It needs a geometry that places each.';
    return {
      ...layout,
      stretches: [stretchOf(bytes, keys, layout)],
      header,
      readValues: () => angles,
      notices: noticesOf(/Arc/.test(header.detector?.value ?? '') && warning('not-flat', bent, { file })),
    };
  },
};
