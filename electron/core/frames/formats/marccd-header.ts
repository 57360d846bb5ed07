import type { Header, Quantity } from '../../../model/series.ts';
import type { FileBytes } from './file-bytes.ts';
import { stated } from './text-header.ts';

/** The block of 32-bit words that MarCCD and Rayonix detectors put after the TIFF tags, if there is one. */
export function readMarccdHeader(bytes: FileBytes, rows: number, columns: number): Header | undefined {
  const block = bytes.at(1024, 1024);
  if (block.length < 1024) return undefined;
  // Its byte order is stated as 1234 or 4321, and it repeats the image's size.
  const isLittle = block.readUInt32LE(28) === 1234;
  const word = (offset: number): number => (isLittle ? block.readInt32LE(offset) : block.readInt32BE(offset));
  if (word(80) !== columns || word(84) !== rows || (!isLittle && word(28) !== 4321)) return undefined;

  const source = (key: string): string => `MarCCD header, ${key}`;
  const quantity = (key: string, offset: number, unit: Quantity['unit'], scale: number): Quantity | undefined =>
    stated(word(offset) * scale, unit, source(key));
  const pixelWidth = quantity('pixelsize_x', 772, 'm', 1e-9);
  const pixelHeight = quantity('pixelsize_y', 776, 'm', 1e-9);
  return {
    detectorType: { value: 'CCD', source: 'MarCCD header' },
    pixelWidth,
    pixelHeight,
    wavelength: quantity('source_wavelength', 908, 'm', 1e-15),
    distance: quantity('xtal_to_detector', 640, 'm', 1e-6) ?? quantity('start_xtal_to_detector', 696, 'm', 1e-6),
    beamColumn: quantity('beam_x', 644, 'px', 1e-3),
    beamRow: quantity('beam_y', 648, 'px', 1e-3),
    exposure: quantity('exposure_time', 656, 's', 1e-3),
    saturation: quantity('saturated_value', 104, 'counts', 1),
    flatApplied: { value: word(160) !== 0, source: source('flatfield_applied') },
  };
}
