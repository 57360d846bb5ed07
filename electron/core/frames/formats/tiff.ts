import { warning } from '../../../model/notice.ts';
import { native } from '../../base/native/addon.ts';
import type { FrameLayout, FrameStretch, TiffContents, TiffPage } from '../../base/native/file-types.ts';
import {
  checkLimits,
  limits,
  rawStretch,
  requireSameLayout,
  type Format,
  type OwnValue,
  type Stretch,
} from './format.ts';
import { historyInText, historyKey } from './history.ts';
import { readMarccdHeader } from './marccd-header.ts';
import { readPilatusHeader } from './pilatus-header.ts';
import { damaged, unsupported } from './refusals.ts';
import { joinValues, valuesInLines } from './text-header.ts';

const signatures = ['49492a00', '4d4d002a', '49492b00', '4d4d002b'];
/** Any further pages are looked at when they are needed. */
const pagesAtOnce = 16;

/** The most bytes that one byte can stand for: uncompressed, LZW, deflate by its two numbers, and PackBits. */
const densest: Partial<Record<number, number>> = { 1: 1, 5: 2000, 8: 1032, 32946: 1032, 32773: 64 };

function layoutOf(file: string, page: TiffPage, fileSize: number): FrameLayout {
  const { dtype, rows, columns, samplesPerPixel: samples } = page;
  if (!dtype) throw unsupported(file, `has ${page.bitsPerSample}-bit samples of a kind that cannot be read`);
  // A second or a fourth sample is opacity.
  if (samples > 1 && (dtype !== 'uint8' || samples > 4 || samples > 2 !== page.isColour)) {
    throw unsupported(file, `has ${samples} samples of ${dtype} a pixel, and only grey and 8-bit RGB images are read`);
  }
  if (!page.hasCodec) throw unsupported(file, `uses TIFF compression ${page.compression}, which cannot be decoded`);
  checkLimits(file, rows, columns, 1);
  if (page.dataEnd > fileSize) {
    throw damaged(file, `is cut short. Its pixels end at byte ${page.dataEnd}, but the file has ${fileSize} bytes`);
  }
  if ((rows * columns * samples * page.bitsPerSample) / 8 > fileSize * (densest[page.compression] ?? Infinity)) {
    throw damaged(file, `claims ${rows} × ${columns} pixels, which its ${fileSize} bytes cannot hold`);
  }
  const { plainOffset = Infinity, directoryOffset, dataEnd } = page;
  if (plainOffset < directoryOffset && directoryOffset < dataEnd) {
    throw damaged(file, 'is cut short. Its pixels would run into its directory of tags');
  }
  return { dtype, rows, columns: columns * samples };
}

function stretchesOf(
  file: string,
  size: number,
  { pages, bigEndian }: TiffContents,
  first: FrameLayout,
  from = 0,
): FrameStretch[] {
  return pages.flatMap((page, index) => {
    if (page.isPreview || index < from) return [];
    requireSameLayout(`${file}, page ${index}`, layoutOf(file, page, size), 'page 0', first);
    const { plainOffset: offset, directoryOffset } = page;
    const source: FrameStretch['source'] =
      offset === undefined ? { kind: 'tiff', directoryOffset } : { kind: 'raw', offset, stride: 0, bigEndian };
    return { file, source, first: 0, count: 1 };
  });
}

/** Of each page's description, where each has one. */
function valuesOf(file: string, description: string, frames: number): OwnValue[] {
  const pages = frames > 1 ? native.inspectTiff(file, limits.frames).pages.filter(({ isPreview }) => !isPreview) : [];
  const isEachDescribed = pages.length === frames && pages.every((page) => page.description);
  return joinValues((isEachDescribed ? pages : [{ description }]).map((page) => valuesInLines(page.description)));
}

export const tiff: Format = {
  name: 'TIFF',
  recognises: (bytes) => signatures.includes(bytes.at(0, 4).toString('hex')),

  open(bytes) {
    const { file, size } = bytes;
    const contents = native.inspectTiff(file, pagesAtOnce);
    const first = contents.pages.find(({ isPreview }) => !isPreview);
    if (!first) throw unsupported(file, 'holds only preview images');
    const stored = layoutOf(file, first, size);
    const stretches: Stretch[] = stretchesOf(file, size, contents, stored);
    if (contents.pageCount > pagesAtOnce) {
      const check = (): { stretches: Stretch[] } => ({
        stretches: stretchesOf(file, size, native.inspectTiff(file, limits.frames + 1), stored, pagesAtOnce),
      });
      stretches.push({ count: contents.pageCount - pagesAtOnce, check });
    }

    // ImageJ describes only the first page of a large stack, and the others follow its pixels.
    const count = Number(/^ImageJ=[^]*^images=(\d+)/m.exec(first.description)?.[1] ?? 1);
    if (contents.pageCount === 1 && count > 1 && first.plainOffset !== undefined) {
      stretches[0] = rawStretch(bytes, stored, { offset: first.plainOffset, count, bigEndian: contents.bigEndian });
    }

    // Detectors write private tags and text without its closing zero as a matter of course.
    const harmless = /Unknown field with tag|null byte|not sorted in ascending|legacy Deflate/i;
    const complaint = contents.warnings.find((warning) => !harmless.test(warning));
    const { rows, columns } = first;
    const history = historyInText(new RegExp(`^${historyKey} *= *(\\S+)`, 'm').exec(first.description)?.[1], file);
    return {
      ...stored,
      columns,
      samples: first.samplesPerPixel,
      stretches,
      history,
      readValues: (frames) => valuesOf(file, first.description, frames),
      header:
        history?.header ?? readMarccdHeader(bytes, rows, columns) ?? readPilatusHeader(first.description, first.model),
      notices: complaint ? [warning('malformed-header', `has a malformed tag (${complaint}).`, { file })] : [],
    };
  },
};
