import type { Header, Quantity } from '../../../model/series.ts';
import { parseDecimal } from '../../../model/text/decimal.ts';

/** The `# Key value` lines that PILATUS detectors write. `model` is the TIFF tag of that name. */
export function readPilatusHeader(text: string, model: string): Header {
  const lines = text.split(/[\r\n]+/).filter((line) => line.startsWith('#'));
  const wordsOf = (key: string): string[] | undefined =>
    lines.map((line) => line.split(/[\s#=:,()]+/).filter(Boolean)).find(([first]) => first === key);
  const sourceOf = (key: string): string => `PILATUS header, ${key}`;

  const quantity = (key: string, position: number, unit: Quantity['unit'], scale = 1): Quantity | undefined => {
    const value = parseDecimal(wordsOf(key)?.[position] ?? '');
    // A value that was never set is written as zero.
    return value ? { value: value * scale, unit, source: sourceOf(key) } : undefined;
  };
  const matched = (key: string, pattern: RegExp): Header['detector'] => {
    const value = pattern.exec(lines.join('\n'))?.[1]?.trim();
    return value ? { value, source: sourceOf(key) } : undefined;
  };

  const sensor = ['Silicon', 'CdTe'].find(wordsOf);
  const flat = wordsOf('Flat_field')?.[1];
  return {
    detector:
      matched('Detector', /^#\s*Detector:\s*(.+?)(?:,|S\/N|$)/m) ??
      // areaDetector fills in "Unknown" where a driver gives no model.
      (/^\s*(unknown)?\s*$/i.test(model) ? undefined : { value: model.trim(), source: 'TIFF tag Model' }),
    serialNumber: matched('Detector', /^#\s*Detector:.*S\/N\s*([\w-]+)/m),
    pixelWidth: quantity('Pixel_size', 1, 'm'),
    pixelHeight: quantity('Pixel_size', 4, 'm'),
    wavelength: quantity('Wavelength', 1, 'm', 1e-10),
    distance: quantity('Detector_distance', 1, 'm'),
    armAngle: quantity('Detector_2theta', 1, 'rad', Math.PI / 180),
    beamColumn: quantity('Beam_xy', 1, 'px'),
    beamRow: quantity('Beam_xy', 2, 'px'),
    exposure: quantity('Exposure_time', 1, 's'),
    sensorMaterial: sensor ? { value: sensor, source: sourceOf('sensor') } : undefined,
    sensorThickness: sensor ? quantity(sensor, 3, 'm') : undefined,
    saturation: quantity('Count_cutoff', 1, 'counts'),
    flatApplied: flat ? { value: flat !== 'nil', source: sourceOf('Flat_field') } : undefined,
  };
}
