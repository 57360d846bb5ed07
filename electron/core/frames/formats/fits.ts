// FITS: a row of units, each a header of 80-character cards and its data, in blocks of 2880 bytes.
import type { Dtype, Header } from '../../../model/series.ts';
import type { Encoding, FrameLayout, FrameStretch } from '../../base/native/file-types.ts';
import { product } from './array-shape.ts';
import type { FileBytes } from './file-bytes.ts';
import {
  checkLimits,
  encodedStretch,
  frameBytes,
  rawStretch,
  requireSameLayout,
  type Format,
  type OwnValue,
} from './format.ts';
import { pickImage } from './pick-image.ts';
import { damaged, unsupported } from './refusals.ts';
import { joinValues, numbersAmong, TextHeader } from './text-header.ts';

const blockBytes = 2880;
const mostHeaderBlocks = 1000;
const mostAxes = 999;
const storedTypes: Partial<Record<number, Dtype>> = {
  8: 'uint8',
  16: 'int16',
  32: 'int32',
  64: 'int64',
  [-32]: 'float32',
  [-64]: 'float64',
};
/** FITS has each integer in one sign only, and writes the other with this BZERO. */
const otherSigns: Partial<Record<Dtype, [zero: number, dtype: Dtype]>> = {
  uint8: [-128, 'int8'],
  int16: [2 ** 15, 'uint16'],
  int32: [2 ** 31, 'uint32'],
  int64: [2 ** 63, 'uint64'],
};

type Cards = [key: string, value: string][];

interface Unit {
  cards: Cards;
  keys: TextHeader;
  stored: Dtype;
  /** The fastest first. */
  axes: number[];
  offset: number;
  end: number;
}

function cardOf(line: string): Cards {
  const [, key, text, other = ''] = /^(?:HIERARCH )?([^=]+)=\s*(?:'((?:[^']|'')*)'|([^/]*))/.exec(line) ?? [];
  if (key === undefined || /^(COMMENT|HISTORY| {8})/.test(line)) return [];
  return [[key.trim(), text?.replaceAll("''", "'") ?? other.replace(/(?<=[\d.])D/i, 'E')]];
}

function unitAt(bytes: FileBytes, start: number): Unit {
  const { file } = bytes;
  const cards: Cards = [];
  let offset = start;
  for (let last = -1; last < 0; offset += blockBytes) {
    const lines = bytes.text(offset, blockBytes).match(/[^]{80}/g) ?? [];
    if (lines.length === 0 || offset - start > mostHeaderBlocks * blockBytes)
      throw damaged(file, 'its FITS header has no end');
    last = lines.findIndex((line) => line.startsWith('END     '));
    cards.push(...(last < 0 ? lines : lines.slice(0, last)).flatMap(cardOf));
  }
  const keys = new TextHeader(file, 'FITS', cards);
  const bits = keys.number('BITPIX') ?? 0;
  const stored = storedTypes[bits];
  if (!stored) throw damaged(file, `its FITS header gives BITPIX as ${bits}`);
  if (keys.count('NAXIS') > mostAxes) throw damaged(file, `its FITS header claims ${keys.count('NAXIS')} axes`);
  const axes = Array.from({ length: keys.count('NAXIS') }, (_, axis) => keys.count(`NAXIS${axis + 1}`));
  const heap = keys.get('PCOUNT') ? keys.count('PCOUNT') : 0;
  const length = axes.length > 0 ? (Math.abs(bits) / 8) * (product(axes) + heap) : 0;
  return { cards, keys, stored, axes, offset, end: offset + Math.ceil(length / blockBytes) * blockBytes };
}

function unitsOf(bytes: FileBytes): [Unit, ...Unit[]] {
  const units: [Unit, ...Unit[]] = [unitAt(bytes, 0)];
  const goesOn = (at: number): boolean => Number.isSafeInteger(at) && /^X(T|$)/.test(bytes.text(at, 2));
  for (let [last] = units; goesOn(last.end); units.push(last)) last = unitAt(bytes, last.end);
  return units;
}

const isImage = ({ keys, axes }: Unit): boolean =>
  (keys.get('XTENSION') ?? 'IMAGE') === 'IMAGE' && axes.length >= 2 && !axes.includes(0);

/** Scaled integers become floats that are wide enough for them, as in astropy. */
function readingOf({ keys, stored, axes: [columns = 0, rows = 0] }: Unit): FrameLayout & { encoding?: Encoding } {
  const [scale, zero] = [keys.number('BSCALE') ?? 1, keys.number('BZERO') ?? 0];
  if (scale === 1 && zero === 0) return { dtype: stored, rows, columns };
  const [otherZero, other] = otherSigns[stored] ?? [];
  const float = ['uint8', 'int16', 'float32'].includes(stored) ? 'float32' : 'float64';
  const dtype = other && scale === 1 && zero === otherZero ? other : float;
  return {
    dtype,
    rows,
    columns,
    encoding: { codec: 'fits', stored, scale, zero, blank: other && keys.number('BLANK') },
  };
}

const framesIn = ({ axes }: Unit): number => product(axes.slice(2));

function stretchesOf(bytes: FileBytes, unit: Unit): FrameStretch[] {
  const { encoding, ...layout } = readingOf(unit);
  const [{ offset }, count] = [unit, framesIn(unit)];
  if (!encoding) return [rawStretch(bytes, layout, { offset, count, bigEndian: true })];
  const length = frameBytes({ ...layout, dtype: unit.stored });
  checkLimits(bytes.file, layout.rows, layout.columns, count);
  // A stretch for each frame is made, so even a packed file among many is measured first.
  bytes.requireLength(offset + count * length, count > 1);
  return Array.from({ length: count }, (_, frame) =>
    encodedStretch(bytes, layout, { offset: offset + frame * length, length, densest: 1 }, encoding),
  );
}

/** These keys are cameras' custom, and not the standard's. Their pixel sizes include the binning. */
function headerOf(keys: TextHeader, unit: Unit): Header {
  const isInteger = !readingOf(unit).dtype.startsWith('float');
  const [blank, saturated] = [unit.keys.number('BLANK'), keys.quantity('SATURATE', 'counts')];
  const dummy = blank === undefined ? undefined : blank + (unit.keys.number('BZERO') ?? 0);
  return {
    detector: keys.text('DETECTOR', 'INSTRUME'),
    exposure: keys.quantity('EXPTIME', 's') ?? keys.quantity('EXPOSURE', 's'),
    pixelWidth: keys.quantity('XPIXSZ', 'm', 1e-6),
    pixelHeight: keys.quantity('YPIXSZ', 'm', 1e-6),
    // It is the level at which a pixel is saturated already.
    saturation: saturated && { ...saturated, value: saturated.value - 1 },
    dummy: isInteger && dummy !== undefined ? { value: dummy, delta: 0, source: keys.source('BLANK') } : undefined,
  };
}

const layoutKeys = /^(BITPIX|NAXIS\d*|[PG]COUNT|BZERO|BSCALE|BLANK)$/;

/** An extension's own cards outrank those of the file's first header. */
const cardsOf = (primary: Unit, unit: Unit): Cards =>
  [...primary.cards, ...unit.cards].filter(([key]) => !layoutKeys.test(key));

function valuesOf(file: string, primary: Unit, unit: Unit): OwnValue[] {
  const cards = cardsOf(primary, unit);
  const { exposure } = headerOf(new TextHeader(file, 'FITS', cards), unit);
  return [...(exposure ? [{ name: 'exposure', unit: 's', values: exposure.value }] : []), ...numbersAmong(cards)];
}

export const fits: Format = {
  name: 'FITS',
  recognises: (bytes) => /^SIMPLE {2}= +T/.test(bytes.text(0, 80)),

  open(bytes, { dataset }) {
    const { file } = bytes;
    const units = unitsOf(bytes);
    if (units.some(({ keys }) => keys.get('ZIMAGE') === 'T')) {
      throw unsupported(file, 'is FITS with tile compression, which is not read. Unpack it with "funpack FILE"');
    }
    // Images of one name are frames, while others may be errors or masks.
    const named = new Map<string, [Unit, ...Unit[]]>();
    for (const unit of units.filter(isImage)) {
      const name = unit.keys.get('EXTNAME') ?? 'IMAGE';
      if (!named.get(name)?.push(unit)) named.set(name, [unit]);
    }
    if (named.size === 0) throw damaged(file, 'is a FITS file without an image, or is cut short');
    const images = pickImage(file, named, dataset);
    const { dtype, rows, columns } = readingOf(images[0]);
    const layout = { dtype, rows, columns };
    const stretches = images.flatMap((unit, index) => {
      requireSameLayout(`${file}, image ${index}`, readingOf(unit), 'image 0', layout);
      return stretchesOf(bytes, unit);
    });
    const [primary] = units;
    return {
      ...layout,
      stretches,
      header: headerOf(new TextHeader(file, 'FITS', cardsOf(primary, images[0])), images[0]),
      readValues: () =>
        joinValues(
          images.flatMap((unit) =>
            Array<OwnValue[]>(images.length > 1 ? framesIn(unit) : 1).fill(valuesOf(file, primary, unit)),
          ),
        ),
    };
  },
};
