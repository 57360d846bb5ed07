import { statSync } from 'node:fs';
import { FiducialError } from '../../contract/errors.ts';
import type { FrameLayout, FrameRun, TiffPage } from '../native/file-types.ts';
import { native } from '../native/module.ts';
import { checkLimits, requireSameLayout, type Format } from './format.ts';
import { readPilatusHeader } from './pilatus-header.ts';

const signatures = ['49492a00', '4d4d002a', '49492b00', '4d4d002b'];

function layoutOf(file: string, page: TiffPage, fileSize: number): FrameLayout {
  const { dtype, rows, columns } = page;
  const refuse = (cause: string): FiducialError => new FiducialError('unsupported-file', `${file}: ${cause}.`);
  if (page.samplesPerPixel !== 1)
    throw refuse(`has ${page.samplesPerPixel} samples a pixel; only grey images are read`);
  if (!dtype) throw refuse(`has ${page.bitsPerSample}-bit samples of a kind that cannot be read`);
  if (!page.hasCodec) throw refuse(`uses TIFF compression ${page.compression}, which cannot be decoded`);
  checkLimits(file, rows, columns, 1);
  if (page.dataEnd > fileSize) {
    throw new FiducialError(
      'unreadable-file',
      `${file}: is cut short. Its pixels end at byte ${page.dataEnd}, but the file has ${fileSize} bytes.`,
    );
  }
  const { plainOffset = Infinity, directoryOffset, dataEnd } = page;
  if (plainOffset < directoryOffset && directoryOffset < dataEnd) {
    throw new FiducialError(
      'unreadable-file',
      `${file}: is cut short. Its pixels would run into its directory of tags.`,
    );
  }
  return { dtype, rows, columns };
}

export const tiff: Format = {
  name: 'TIFF',
  recognises: (bytesAt) => signatures.includes(bytesAt(0, 4).toString('hex')),

  open(file) {
    const contents = native.inspectTiff(file);
    const pages = contents.pages.filter(({ isPreview }) => !isPreview);
    const [first] = pages;
    if (!first) throw new FiducialError('unsupported-file', `${file}: holds only preview images.`);
    const { size } = statSync(file);
    const layout = layoutOf(file, first, size);

    const runs = pages.map((page, index): FrameRun => {
      requireSameLayout(`${file}, page ${index}`, layoutOf(file, page, size), 'page 0', layout);
      const { plainOffset: offset, directoryOffset } = page;
      const source =
        offset === undefined
          ? ({ kind: 'tiff', directoryOffset } as const)
          : ({ kind: 'raw', offset, stride: 0, bigEndian: contents.bigEndian } as const);
      return { file, source, first: 0, count: 1 };
    });

    // Detectors write private tags and text without its closing zero as a matter of course.
    const harmless = /Unknown field with tag|null byte|not sorted in ascending|legacy Deflate/i;
    const complaint = contents.warnings.find((warning) => !harmless.test(warning));
    return {
      ...layout,
      runs,
      header: readPilatusHeader(first.description, first.model),
      ownMasks: [],
      simulated: false,
      linkedFiles: [],
      warnings: complaint ? [`${file}: has a malformed tag (${complaint}).`] : [],
    };
  },
};
