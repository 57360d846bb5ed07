import type { Integration, Interval, RadialUnit } from '../recipe/integration.ts';

interface UnitDescription {
  label: string;
  symbol: string;
  /** As NeXus spells it. */
  plainSymbol: string;
  /** What native code measures: radians, a sine, or metres from the beam's axis. */
  coordinate: 'twoTheta' | 'sineTheta' | 'radius';
  /** From that coordinate to the unit. NaN where it takes a wavelength, in metres, and there is none. */
  scale: (wavelength: number | null) => number;
}

const qScale = (metres: number) => (wavelength: number | null) => (4 * Math.PI * metres) / (wavelength ?? NaN);

export const radialUnits: Record<RadialUnit, UnitDescription> = {
  '2th_deg': { label: '2θ', symbol: '°', plainSymbol: 'degrees', coordinate: 'twoTheta', scale: () => 180 / Math.PI },
  'q_nm^-1': { label: 'q', symbol: 'nm⁻¹', plainSymbol: '1/nm', coordinate: 'sineTheta', scale: qScale(1e-9) },
  'q_A^-1': { label: 'q', symbol: 'Å⁻¹', plainSymbol: '1/angstrom', coordinate: 'sineTheta', scale: qScale(1e-10) },
  r_mm: { label: 'Radius', symbol: 'mm', plainSymbol: 'mm', coordinate: 'radius', scale: () => 1000 },
};

/** A scattering angle in a unit. NaN for the radius, which also depends on where the ray meets the detector. */
export function fromTwoTheta(unit: RadialUnit, twoTheta: number, wavelength: number | null): number {
  const { coordinate, scale } = radialUnits[unit];
  return { twoTheta, sineTheta: Math.sin(twoTheta / 2), radius: NaN }[coordinate] * scale(wavelength);
}

export function toTwoTheta(unit: RadialUnit, value: number, wavelength: number | null): number {
  const { coordinate, scale } = radialUnits[unit];
  const measured = value / scale(wavelength);
  return { twoTheta: measured, sineTheta: 2 * Math.asin(measured), radius: NaN }[coordinate];
}

/** The same settings in another unit. A range that has no equal there is dropped. */
export function inUnit(settings: Integration, unit: RadialUnit, wavelength: number | null): Integration {
  if (unit === settings.unit) return settings;
  const convert = (value: number): number =>
    Number(fromTwoTheta(unit, toTwoTheta(settings.unit, value, wavelength), wavelength).toPrecision(6));
  const range: Interval | null = settings.range && [convert(settings.range[0]), convert(settings.range[1])];
  return { ...settings, unit, range: range?.every(Number.isFinite) ? range : null };
}

export function binCentres([low, high]: Interval, bins: number): Float64Array {
  return Float64Array.from({ length: bins }, (_, bin) => low + ((bin + 0.5) * (high - low)) / bins);
}
