import { warning } from '../../../model/notice.ts';
import type { Header } from '../../../model/series.ts';
import type { FileBytes } from './file-bytes.ts';
import { encodedStretch, rawStretch, type Format, type Found } from './format.ts';
import { damaged, unsupported } from './refusals.ts';
import { entriesOf, stated, TextHeader } from './text-header.ts';

const blockBytes = 512;
const mostBlocks = 1000;

function keysOf(bytes: FileBytes, length: number): TextHeader {
  const lines = bytes.text(0, length).match(/[^]{80}/g) ?? [];
  // A long value goes on in further lines of the same key, so the first is the one that counts.
  return new TextHeader(bytes.file, 'Bruker', entriesOf(lines, ':').reverse());
}

function headerOf(keys: TextHeader, rows: number): Header {
  // DETTYPE gives the pixels in a centimetre at 512 rows, then the centimetres from the front to the sensor.
  const pixel = stated((0.01 / (keys.number('DETTYPE', 1) ?? 0)) * (512 / rows), 'm', keys.source('DETTYPE'));
  const toFront = keys.number('DISTANC');
  const fromBottom = keys.number('CENTER', 1);
  const name = keys.get('DETTYPE')?.split(/\s/)[0];
  return {
    detector: name ? { value: name, source: keys.source('DETTYPE') } : undefined,
    pixelHeight: pixel,
    pixelWidth: pixel,
    wavelength: keys.quantity('WAVELEN', 'm', 1e-10),
    distance: stated(
      toFront && (toFront + (keys.number('DETTYPE', 2) ?? 0)) / 100,
      'm',
      keys.source('DISTANC and DETTYPE'),
    ),
    // The first of the angles is 2θ, which may be written from 0 to 360°.
    armAngle: stated(
      ((((keys.number('ANGLES') ?? 0) + 540) % 360) - 180) * (Math.PI / 180),
      'rad',
      keys.source('ANGLES'),
    ),
    beamColumn: keys.quantity('CENTER', 'px'),
    beamRow: stated(fromBottom && rows - fromBottom, 'px', keys.source('CENTER, which counts from the last row')),
    exposure: keys.quantity('CUMULAT', 's'),
  };
}

function sampleBytes(file: string, keys: TextHeader, position: number): number {
  const count = keys.count('NPIXELB', position);
  if (![1, 2, 4].includes(count)) throw damaged(file, `its Bruker header claims ${count} bytes a pixel`);
  return count;
}

const scaleOf = (keys: TextHeader): { slope: number; intercept: number } => ({
  slope: keys.number('LINEAR') ?? 1,
  intercept: keys.number('LINEAR', 1) ?? 0,
});

interface Stored {
  rows: number;
  columns: number;
  offset: number;
  pixelBytes: number;
}

function open86(bytes: FileBytes, keys: TextHeader, stored: Stored, isOneOfMany: boolean): Found {
  const { rows, columns, offset, pixelBytes } = stored;
  const overflows = keys.count('NOVERFL');
  const scale = scaleOf(keys);
  const isScaled = scale.slope !== 1 || scale.intercept !== 0;
  // The software picks the narrowest type for each frame, so a series takes the widest.
  if (overflows === 0 && !isScaled && !isOneOfMany && pixelBytes < 4) {
    const layout = { rows, columns, dtype: pixelBytes === 1 ? 'uint8' : 'uint16' } as const;
    return { ...layout, stretches: [rawStretch(bytes, layout, { offset })] };
  }
  const layout = { rows, columns, dtype: isScaled ? 'float32' : 'uint32' } as const;
  const place = { offset, length: rows * columns * pixelBytes + 16 * overflows, densest: 1 };
  return {
    ...layout,
    stretches: [encodedStretch(bytes, layout, place, { codec: 'bruker86', pixelBytes, overflows, ...scale })],
  };
}

function open100(bytes: FileBytes, keys: TextHeader, { rows, columns, offset, pixelBytes }: Stored): Found {
  // An underflow count of -1 says that no baseline was subtracted.
  const hasBaseline = keys.number('NOVERFL') !== -1;
  const underflows = hasBaseline ? keys.count('NOVERFL') : 0;
  const [shortOverflows, longOverflows] = [keys.count('NOVERFL', 1), keys.count('NOVERFL', 2)];
  const underflowBytes = underflows > 0 ? sampleBytes(bytes.file, keys, 1) : 1;
  const baseline = hasBaseline ? keys.number('NEXP', 2) : 0;
  if (baseline === undefined || baseline !== (baseline | 0)) {
    throw damaged(bytes.file, 'its Bruker header lacks the baseline in NEXP');
  }
  const tables = [underflows * underflowBytes, shortOverflows * 2, longOverflows * 4].filter(Boolean);
  const length = tables.reduce(
    (sum, table, index) => sum + (index < tables.length - 1 ? Math.ceil(table / 16) * 16 : table),
    rows * columns * pixelBytes,
  );
  const layout = { rows, columns, dtype: 'int32' } as const;
  const encoding = { pixelBytes, underflowBytes, underflows, shortOverflows, longOverflows, baseline };
  const { slope, intercept } = scaleOf(keys);
  return {
    ...layout,
    stretches: [encodedStretch(bytes, layout, { offset, length, densest: 1 }, { codec: 'bruker100', ...encoding })],
    notices:
      slope === 1 && intercept === 0
        ? []
        : [
            warning(
              'values-not-scaled',
              `its header's scale (LINEAR ${slope} ${intercept}) is not applied to the stored counts.`,
              { file: bytes.file },
            ),
          ],
  };
}

export const bruker: Format = {
  name: 'Bruker',
  // Other programs write the keys in another order.
  recognises: (bytes) => /^([A-Z][\w ]{6}:[^]{72})*FORMAT :\s*\d+/.test(bytes.text(0, 5 * blockBytes)),

  open(bytes, { isOneOfMany }) {
    const { file } = bytes;
    const blocks = keysOf(bytes, 5 * blockBytes).count('HDRBLKS');
    if (blocks > mostBlocks) throw damaged(file, `claims a Bruker header of ${blocks} blocks`);
    const offset = blocks * blockBytes;
    const keys = keysOf(bytes, offset);
    const version = keys.count('FORMAT');
    if (version !== 86 && version !== 100) throw unsupported(file, `is in Bruker format ${version}, not 86 or 100`);
    const [rows, columns] = [keys.count('NROWS'), keys.count('NCOLS')];
    const stored = { rows, columns, offset, pixelBytes: sampleBytes(file, keys, 0) };
    const found = version === 86 ? open86(bytes, keys, stored, isOneOfMany) : open100(bytes, keys, stored);
    return {
      ...found,
      format: `Bruker ${version}`,
      header: headerOf(keys, rows),
      readValues: () => keys.frameValues(),
    };
  },
};
