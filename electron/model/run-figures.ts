import { z } from 'zod';
import { withSigma } from './text/uncertain.ts';

/** A run's results that are single numbers, in metres and radians. One whose unit depends on the recipe states it. */
export const figuresSchema = z.record(
  z.string(),
  z.object({ value: z.number(), sigma: z.number().optional(), unit: z.string().optional() }),
);
export type Figures = z.infer<typeof figuresSchema>;

export interface FigureStyle {
  label: string;
  unit: string;
  /** From the stored unit to the shown one. */
  scale: number;
  /** Significant digits of a value without a σ, if fewer than seven. */
  digits?: number;
}

const millimetres = { unit: 'mm', scale: 1e3 };
const degrees = { unit: '°', scale: 180 / Math.PI };
const plain = (unit = ''): Omit<FigureStyle, 'label'> => ({ unit, scale: 1 });

const styles = new Map<string, FigureStyle>([
  ['distance', { label: 'Distance', ...millimetres }],
  ['poni1', { label: 'PONI 1', ...millimetres }],
  ['poni2', { label: 'PONI 2', ...millimetres }],
  ['rot1', { label: 'Rotation 1', ...degrees }],
  ['rot2', { label: 'Rotation 2', ...degrees }],
  ['rot3', { label: 'Rotation 3', ...degrees }],
  ['wavelength', { label: 'Wavelength', unit: 'Å', scale: 1e10 }],
  ['beamRow', { label: 'Beam row', ...plain('px') }],
  ['beamColumn', { label: 'Beam column', ...plain('px') }],
  ['rmsPixels', { label: 'Residual of the fit', ...plain('px'), digits: 3 }],
  ['maskedPixels', { label: 'Masked pixels', ...plain() }],
  ['badPixels', { label: 'Bad pixels', ...plain() }],
  ['darkMean', { label: 'Mean dark', ...plain('ADU') }],
  ['pedestalMean', { label: 'Mean G0 pedestal', ...plain('ADU') }],
  ['flatSpread', { label: 'Spread of the flat', unit: '%', scale: 100, digits: 4 }],
  ['frameMean', { label: "First frame's mean", ...plain() }],
]);

/** A difference of so many σ is pointed out. */
export const notableSigmas = 3;

export const figureStyle = (name: string): FigureStyle => styles.get(name) ?? { label: name, ...plain() };

/** The names that occur in any of them, in the order in which they are shown. */
export function figureNames(all: Figures[]): string[] {
  const present = new Set(all.flatMap((figures) => Object.keys(figures)));
  return [...new Set([...styles.keys(), ...present])].filter((name) => present.has(name));
}

/** "100.0123 ± 0.0035 mm": σ has two digits, and the value ends where σ does. */
export function formatFigure(name: string, value: number, sigma?: number | null, ownUnit?: string): string {
  const { scale, digits = 7, ...style } = figureStyle(name);
  const unit = ownUnit ?? style.unit;
  const suffix = unit === '°' || unit === '' ? unit : ` ${unit}`;
  if (!sigma || sigma < 0) {
    const shown = value * scale;
    return `${Number.isInteger(shown) ? shown : Number(shown.toPrecision(digits))}${suffix}`;
  }
  return `${withSigma(value * scale, sigma * scale)}${suffix}`;
}
