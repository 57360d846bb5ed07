// Princeton Instruments' SPE: a binary header, the frames, and from version 3.0 on a footer in XML.
import type { Dtype, Header } from '../../../model/series.ts';
import { parseDecimal } from '../../../model/text/decimal.ts';
import type { FileBytes } from './file-bytes.ts';
import { frameBytes, rawStretch, type Format, type Found } from './format.ts';
import { pickImage } from './pick-image.ts';
import { damaged, unsupported } from './refusals.ts';
import { stated, TextHeader } from './text-header.ts';

const headerBytes = 4100;
const longestFooter = 16 << 20;
/** Where the header's values lie. */
const at = {
  exposure: 10,
  columns: 42,
  type: 108,
  rows: 656,
  accumulations: 668,
  footer: 678,
  frames: 1446,
  version: 1992,
  mark: 2996,
};
const winViewMark = 0x01234567;
const types: Partial<Record<number, Dtype>> = {
  0: 'float32',
  1: 'int32',
  2: 'int16',
  3: 'uint16',
  5: 'float64',
  6: 'uint8',
  8: 'uint32',
};
const pixelFormats = new Map<string | undefined, Dtype>([
  ['MonochromeUnsigned16', 'uint16'],
  ['MonochromeUnsigned32', 'uint32'],
  ['MonochromeFloating32', 'float32'],
]);

function claimsOf({ start }: FileBytes): { dtype?: Dtype } & Record<'rows' | 'columns' | 'count' | 'footer', number> {
  const version = start.readFloatLE(at.version);
  return {
    dtype: types[start.readUInt16LE(at.type)],
    rows: start.readUInt16LE(at.rows),
    columns: start.readUInt16LE(at.columns),
    count: start.readInt32LE(at.frames),
    // Version 2 has other values in that place.
    footer: version > 0 && version < 3 ? 0 : Number(start.readBigUInt64LE(at.footer)),
  };
}

/** Not every writer sets the mark, but sizes that add up to the file's are as good a sign. */
function recognises(bytes: FileBytes): boolean {
  if (bytes.start.length < headerBytes) return false;
  if (bytes.start.readUInt32LE(at.mark) === winViewMark) return true;
  const { dtype, rows, columns, count, footer } = claimsOf(bytes);
  if (!dtype) return false;
  if (footer > 0) return footer < 2 ** 48 && bytes.text(footer, 256).includes('<SpeFormat');
  return rows * columns * count > 0 && bytes.size === headerBytes + count * frameBytes({ dtype, rows, columns });
}

function exposureInHeader({ start }: FileBytes): Header['exposure'] {
  const seconds = Number(start.readFloatLE(at.exposure).toPrecision(7));
  const accumulations = Math.max(1, start.readInt32LE(at.accumulations));
  return stated(
    seconds * accumulations,
    's',
    `SPE header, exp_sec${accumulations > 1 ? ' times the accumulations' : ''}`,
  );
}

/** The attributes of each element of this name. */
const elementsIn = (file: string, xml: string, name: string): TextHeader[] =>
  (xml.match(new RegExp(`<${name}\\s[^<>]*`, 'g')) ?? []).map((tag) => {
    const pairs = [...tag.matchAll(/\s(\w+)\s*=\s*["']([^"']*)/g)];
    return new TextHeader(
      file,
      'SPE',
      pairs.map(([, key = '', value = '']) => [key, value]),
    );
  });

/** What lies within the first element of the last name, inside those of the names before. */
function textIn(xml: string, ...names: string[]): string {
  return names.reduce((text, name) => {
    const inside = text.slice(text.search(new RegExp(`<${name}[\\s>]|$`)));
    return inside.slice(inside.indexOf('>') + 1, Math.max(0, inside.indexOf(`</${name}>`)));
  }, xml);
}

function headerInFooter(bytes: FileBytes, xml: string, region: TextHeader): Header {
  const { file } = bytes;
  const source = (key: string): string => `SPE footer, ${key}`;
  const numberIn = (...names: string[]): number => parseDecimal(textIn(xml, ...names)) ?? 0;
  const ids = region.get('calibrations')?.split(',') ?? [];
  const mapping = elementsIn(file, xml, 'SensorMapping').find((each) => ids.includes(each.get('id') ?? ''));
  const pixel = (side: string, binning: string): Header['pixelWidth'] =>
    stated(
      numberIn('Pixel', side) * (mapping?.number(binning) ?? 0) * 1e-6,
      'm',
      source(`Pixel ${side} and ${binning}`),
    );
  const [camera] = elementsIn(file, xml, 'Camera');
  const ofCamera = (key: string): Header['detector'] => {
    const value = camera?.get(key);
    return value ? { value, source: source(`Camera ${key}`) } : undefined;
  };
  return {
    detector: ofCamera('model'),
    serialNumber: ofCamera('serialNumber'),
    pixelWidth: pixel('Width', 'xBinning'),
    pixelHeight: pixel('Height', 'yBinning'),
    exposure:
      stated(numberIn('ShutterTiming', 'ExposureTime') / 1000, 's', source('ExposureTime')) ?? exposureInHeader(bytes),
  };
}

/** A frame holds its regions one after the other, and then its time stamps and counters. */
function openWithFooter(bytes: FileBytes, footer: number, wanted?: string): Found {
  const { file } = bytes;
  bytes.requireLength(footer, true);
  const xml = bytes.at(footer, Math.min(longestFooter, bytes.size - footer)).toString();
  if (!xml.includes('</SpeFormat>')) throw damaged(file, 'its SPE footer has no end, so the file is cut short');
  const [frame, ...regions] = elementsIn(file, textIn(xml, 'DataFormat'), 'DataBlock');
  if (!frame || regions.length === 0) throw damaged(file, 'its SPE footer describes no frames');
  const dtype = pixelFormats.get(frame.get('pixelFormat'));
  if (!dtype)
    throw unsupported(file, `has pixels of the SPE type "${frame.get('pixelFormat') ?? ''}", which is not read`);
  const region = pickImage(file, new Map(regions.map((each, index) => [`region${index + 1}`, each])), wanted);
  const before = regions.slice(0, regions.indexOf(region)).reduce((sum, each) => sum + each.count('stride'), 0);
  const layout = { dtype, rows: region.count('height'), columns: region.count('width') };
  const [count, stride] = [frame.count('count'), frame.count('stride')];
  if (
    before + frameBytes(layout) > stride ||
    headerBytes + count * stride > footer ||
    region.count('size') !== frameBytes(layout)
  ) {
    throw damaged(
      file,
      `its SPE footer claims ${count} frames of ${layout.rows} × ${layout.columns} pixels, which do not fit its data`,
    );
  }
  return {
    ...layout,
    stretches: [rawStretch(bytes, layout, { offset: headerBytes + before, count, stride })],
    header: headerInFooter(bytes, xml, region),
  };
}

function openPlain(bytes: FileBytes, wanted?: string): Found {
  const { dtype, rows, columns, count } = claimsOf(bytes);
  if (!dtype)
    throw unsupported(bytes.file, `has pixels of the SPE type ${bytes.start.readUInt16LE(at.type)}, which is not read`);
  const layout = pickImage(bytes.file, new Map([['region1', { dtype, rows, columns }]]), wanted);
  return {
    ...layout,
    stretches: [rawStretch(bytes, layout, { offset: headerBytes, count })],
    header: { exposure: exposureInHeader(bytes) },
  };
}

export const spe: Format = {
  name: 'SPE',
  recognises,

  open(bytes, { dataset }) {
    const { footer } = claimsOf(bytes);
    const found = footer > 0 ? openWithFooter(bytes, footer, dataset) : openPlain(bytes, dataset);
    return { ...found, header: { ...found.header, detectorType: { value: 'integrating', source: 'the SPE format' } } };
  },
};
