// The imgCIF items of a full CBF file.
import type { Header, Quantity } from '../../../model/series.ts';
import { stated } from './text-header.ts';

/** Each item's values, whether it stands alone or in a loop. */
export function itemsOf(cif: string): Map<string, string[]> {
  const words = cif.replace(/^#.*$/gm, '').match(/^;[^]*?^;|'[^'\n]*'|"[^"\n]*"|\S+/gm) ?? [];
  const items = new Map<string, string[]>();
  let [columns, filled]: [string[][], number] = [[], 0];
  for (const word of words) {
    const isName = word.startsWith('_');
    if (/^(loop_$|data_)/i.test(word) || (isName && filled > 0)) [columns, filled] = [[], 0];
    if (isName) columns.push(items.set(word.toLowerCase(), []).get(word.toLowerCase()) ?? []);
    else if (columns.length > 0) columns[filled++ % columns.length]?.push(word.replace(/^['"]|['"]$/g, ''));
  }
  return items;
}

/** The lengths of the first array's axes, the fastest first. */
export function dimensionsIn(cif: string): number[] {
  const items = itemsOf(cif);
  const [lengths, precedences] = ['dimension', 'precedence'].map((name) => items.get(`_array_structure_list.${name}`));
  return ['1', '2', '3'].flatMap((precedence) => {
    const length = lengths?.[precedences?.indexOf(precedence) ?? -1] ?? '';
    return /^\d+$/.test(length) ? Number(length) : [];
  });
}

/** They stand in for what the PILATUS lines of the same file lack. */
export function withCifItems(header: Header, cif: string): Header {
  if (!/^\s*_(array_(intensities|element_size)|diffrn_)/im.test(cif)) return header;
  const items = itemsOf(cif);
  const numbersOf = (name: string): number[] => (items.get(name) ?? []).map(Number);
  const sourceOf = (name: string): string => `CBF header, ${name}`;
  const item = (name: string, unit: Quantity['unit'], scale = 1, row = 0): Quantity | undefined =>
    stated((numbersOf(name)[row] ?? 0) * scale, unit, sourceOf(name));
  /** The axis of precedence 1 runs along a row. */
  const pixel = (precedence: number): Quantity | undefined => {
    const listed = numbersOf('_array_structure_list.precedence').indexOf(precedence);
    const index = numbersOf('_array_structure_list.index')[listed] ?? precedence;
    return item('_array_element_size.size', 'm', 1, Math.max(0, numbersOf('_array_element_size.index').indexOf(index)));
  };
  const count = (name: string): Quantity | undefined => {
    const [value = NaN] = numbersOf(name);
    return Number.isFinite(value) ? { value, unit: 'counts', source: sourceOf(name) } : undefined;
  };
  // Each panel may have its own.
  const [lowest] = numbersOf('_array_intensities.overload')
    .filter((value) => value > 0)
    .sort((a, b) => a - b);
  const [overload, undefinedValue] = [
    stated(lowest, 'counts', sourceOf('_array_intensities.overload')),
    count('_array_intensities.undefined_value'),
  ];
  return {
    ...header,
    wavelength: header.wavelength ?? item('_diffrn_radiation_wavelength.wavelength', 'm', 1e-10),
    distance: header.distance ?? item('_diffrn_measurement.sample_detector_distance', 'm', 1e-3),
    exposure: header.exposure ?? item('_diffrn_scan_frame.integration_time', 's'),
    pixelWidth: header.pixelWidth ?? pixel(1),
    pixelHeight: header.pixelHeight ?? pixel(2),
    // The overload is the level at which a pixel is saturated already.
    saturation: header.saturation ?? (overload && { ...overload, value: overload.value - 1 }),
    underload: count('_array_intensities.underload'),
    dummy: undefinedValue && { value: undefinedValue.value, delta: 0, source: undefinedValue.source },
  };
}
