import { basename, dirname, resolve } from 'node:path';
import type { Dtype, Header } from '../../../model/series.ts';
import { existsSync } from '../../base/files/on-disk.ts';
import type { FrameLayout, FrameStretch } from '../../base/native/file-types.ts';
import { withBytes, type FileBytes } from './file-bytes.ts';
import { encodedStretch, frameBytes, rawStretch, requireSameLayout, type Format, type OwnValue } from './format.ts';
import { historyInText, historyKey } from './history.ts';
import { readPilatusHeader } from './pilatus-header.ts';
import { damaged, unsupported } from './refusals.ts';
import { entriesOf, joinValues, stated, TextHeader } from './text-header.ts';

const types: [RegExp, Dtype][] = [
  [/^signed(byte|8)$/, 'int8'],
  [/^unsigned(byte|8)$/, 'uint8'],
  [/^signed(short(integer)?|16)$/, 'int16'],
  [/^unsigned(short(integer)?|16)$/, 'uint16'],
  [/^signed(integer|long|32)$/, 'int32'],
  [/^unsigned(integer|long|32)$/, 'uint32'],
  [/^signed64$/, 'int64'],
  [/^unsigned64$/, 'uint64'],
  [/^float(value|ieee32|32)?$/, 'float32'],
  [/^(double(value|ieee64)?|floatieee64)$/, 'float64'],
];
const longestHeader = 16 << 20;

type Entries = [string, string][];

interface Block {
  keys: TextHeader;
  layout: FrameLayout;
  stretch: FrameStretch;
  /** What a general header gives every block. */
  defaults: Entries;
  end: number;
}

function layoutOf(file: string, keys: TextHeader, frames: number): FrameLayout {
  const written = keys.get('DataType') ?? 'UnsignedShort';
  const dtype = types.find(([name]) => name.test(written.toLowerCase()))?.[1];
  if (!dtype) throw unsupported(file, `has pixels of the EDF type "${written}", which is not read`);
  const shape = { rows: keys.get('Dim_2') ? keys.count('Dim_2') : 1, columns: keys.count('Dim_1') };
  // Some writers mean their own machine's long.
  const isWide = /long/i.test(written) && keys.number('Size') === 8 * shape.rows * shape.columns * frames;
  return { ...shape, dtype: isWide ? (dtype === 'int32' ? 'int64' : 'uint64') : dtype };
}

function stretchOf(
  bytes: FileBytes,
  keys: TextHeader,
  layout: FrameLayout,
  place: Record<'offset' | 'length' | 'count', number>,
): FrameStretch {
  const { offset, length, count } = place;
  const bigEndian = /high/i.test(keys.get('ByteOrder') ?? '');
  const compression = keys.get('Compression') ?? 'None';
  const outside = keys.get('EDF_BinaryFileName');
  if (!/^(no|uncompressed|false)/i.test(compression)) {
    if (!/z/i.test(compression) || count > 1 || outside) {
      throw unsupported(bytes.file, `has the EDF compression "${compression}" in a form that is not read`);
    }
    return encodedStretch(bytes, layout, { offset, length, densest: Infinity }, { codec: 'stream', bigEndian });
  }
  if (outside) {
    const file = resolve(dirname(bytes.file), basename(outside));
    const position = keys.get('EDF_BinaryFilePosition') ? keys.count('EDF_BinaryFilePosition') : 0;
    return withBytes(existsSync(file) || !existsSync(`${file}.gz`) ? file : `${file}.gz`, (other) =>
      rawStretch(other, layout, { offset: position, count, bigEndian }),
    );
  }
  const stretch = rawStretch(bytes, layout, { offset, count, bigEndian });
  if (length >= count * frameBytes(layout)) return stretch;
  throw damaged(bytes.file, `its EDF header gives a Size of ${length} bytes, too few for its pixels`);
}

/** The image whose header starts at `from`, or after a general header there. Undefined at the end of the file. */
function blockAt(bytes: FileBytes, from: number, defaults: Entries): Block | undefined {
  const { file } = bytes;
  const opening = bytes.search(/[^\s\0]/, from, longestHeader);
  if (!opening) return undefined;
  const end = opening[0] === '{' ? bytes.search(/\}\r?\n/, from, longestHeader) : undefined;
  if (!end) throw damaged(file, `is cut short or damaged: there is no whole EDF header at byte ${from}`);
  const own = entriesOf(
    end.input
      .slice(opening.index + 1, end.index)
      .replaceAll('\0', '')
      .split(';'),
    '=',
  )
    // Lines without a semicolon are comments.
    .map(([key, value]): [string, string] => [key.slice(key.trimEnd().lastIndexOf('\n') + 1), value]);
  const keys = new TextHeader(file, 'EDF', [...defaults, ...own]);
  const offset = from + end.index + end[0].length;
  const sizeKey = ['EDF_BinarySize', 'Size'].find((key) => keys.get(key));

  if (from === 0 && keys.get('EDF_DataFormatVersion') && !(keys.get('Dim_1') && sizeKey && keys.number(sizeKey))) {
    const shared = own.filter(([key]) => !/^\s*(EDF_\w*|Size|Image|HeaderID)\s*$/i.test(key));
    return blockAt(bytes, offset + (keys.get('EDF_BinarySize') ? keys.count('EDF_BinarySize') : 0), shared);
  }
  const count = keys.get('Dim_3') ? keys.count('Dim_3') : 1;
  const layout = layoutOf(file, keys, count);
  const length = sizeKey ? keys.count(sizeKey) : keys.get('EDF_BinaryFileName') ? 0 : count * frameBytes(layout);
  const stretch = stretchOf(bytes, keys, layout, { offset, length, count });
  return { keys, layout, stretch, defaults, end: offset + length };
}

function* blocksAfter(bytes: FileBytes, first: Block): Generator<Block> {
  // Some writers leave a few stray bytes at the end, too few to be a frame that has lost its header.
  const isStray = (end: number): boolean =>
    bytes.size - end < frameBytes(first.layout) && !/^\s*\{/.test(bytes.text(end, 16));
  const next = ({ end }: Block): Block | undefined => (isStray(end) ? undefined : blockAt(bytes, end, first.defaults));
  for (let block = next(first); block; block = next(block)) yield block;
}

function runsAfter(bytes: FileBytes, first: Block): FrameStretch[] {
  return Array.from(blocksAfter(bytes, first), ({ layout, stretch }, index) => {
    requireSameLayout(`${bytes.file}, image ${index + 1}`, layout, 'image 0', first.layout);
    return stretch;
  });
}

function valuesOf(file: string, first: Block, frames: number): OwnValue[] {
  const ofBlock = ({ keys, stretch }: Block): OwnValue[][] => {
    const { exposure } = headerOf(keys);
    const own = keys.frameValues().filter(({ name }) => !exposure || name !== 'exposure');
    return Array<OwnValue[]>(stretch.count).fill(
      exposure ? [{ name: 'exposure', unit: 's', values: exposure.value }, ...own] : own,
    );
  };
  const others =
    frames > first.stretch.count ? withBytes(file, (bytes) => Array.from(blocksAfter(bytes, first), ofBlock)) : [];
  return joinValues([ofBlock(first), ...others].flat());
}

/** The keys of ESRF's SAXS convention, which are in metres and pixels, and those of Lima and SPEC. */
function headerOf(keys: TextHeader): Header {
  const inUnit = (key: string, unit: 'm' | 's'): Header['distance'] =>
    (keys.get(key)?.split(/\s+/)[1] ?? unit) === unit ? keys.quantity(key, unit) : undefined;
  const centre = (axis: number): Header['beamRow'] => {
    const position = keys.number(`Center_${axis}`);
    return stated(position && position - (keys.number(`Offset_${axis}`) ?? 0), 'px', keys.source(`Center_${axis}`));
  };
  const atMost = (most: number, length: Header['distance']): Header['distance'] =>
    length && length.value < most ? length : undefined;
  const pilatus = readPilatusHeader(keys.get('title') ?? '', '');
  const [dummy = 0, tolerance = 0] = [keys.number('Dummy'), keys.number('DDummy')];
  return {
    detector: keys.text('DetectorModel', 'detector_model', 'DetectorName'),
    pixelWidth: atMost(0.01, inUnit('PSize_1', 'm')) ?? pilatus.pixelWidth,
    pixelHeight: atMost(0.01, inUnit('PSize_2', 'm')) ?? pilatus.pixelHeight,
    wavelength: atMost(1e-6, inUnit('WaveLength', 'm')),
    distance: inUnit('SampleDistance', 'm'),
    beamColumn: centre(1),
    beamRow: centre(2),
    exposure: inUnit('ExposureTime', 's') ?? inUnit('acq_expo_time', 's') ?? inUnit('count_time', 's'),
    // By that convention, a dummy that cannot be told from zero is none.
    dummy:
      Math.abs(dummy) > Math.abs(tolerance)
        ? { value: dummy, delta: Math.abs(tolerance), source: keys.source('Dummy') }
        : undefined,
  };
}

export const edf: Format = {
  name: 'EDF',
  recognises: (bytes) =>
    /^\s*\{\s*[^\s"]/.test(bytes.text(0, 512)) && /\b(Dim_1|HeaderID|EDF_\w+)\s*=/i.test(bytes.text(0, 8192)),

  open(bytes) {
    const { file } = bytes;
    const first = blockAt(bytes, 0, []);
    if (!first) throw unsupported(file, 'is an EDF file without an image');
    const history = historyInText(first.keys.get(historyKey), file);
    const found = {
      ...first.layout,
      history,
      header: history?.header ?? headerOf(first.keys),
      readValues: (frames: number) => valuesOf(file, first, frames),
    };
    // Blocks of one length give the count without a walk through their headers.
    const more = bytes.size / first.end - 1;
    if (more > 0 && Number.isInteger(more) && first.stretch.file === file) {
      const check = (): { stretches: FrameStretch[] } => ({
        stretches: withBytes(file, (again) => runsAfter(again, first)),
      });
      return { ...found, stretches: [first.stretch, { count: more * first.stretch.count, check }] };
    }
    const stretches = [first.stretch, ...runsAfter(bytes, first)];
    return {
      ...found,
      stretches,
      linkedFiles: [...new Set(stretches.map((stretch) => stretch.file))].filter((other) => other !== file),
    };
  },
};
