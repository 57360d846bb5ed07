import { withTilts } from '../../electron/model/geometry/fit2d.ts';
import type { Parameter } from '../../electron/model/geometry/geometry.ts';
import type { Poni } from '../../electron/model/geometry/poni.ts';

/** `factor` turns the recipe's metres and radians into `unit`. */
export const shownAs: Record<Parameter | 'rot3', { title: string; unit: string; factor: number }> = {
  distance: { title: 'Distance', unit: 'mm', factor: 1e3 },
  poni1: { title: 'PONI 1', unit: 'mm', factor: 1e3 },
  poni2: { title: 'PONI 2', unit: 'mm', factor: 1e3 },
  rot1: { title: 'Rotation 1', unit: '°', factor: 180 / Math.PI },
  rot2: { title: 'Rotation 2', unit: '°', factor: 180 / Math.PI },
  rot3: { title: 'Rotation 3', unit: '°', factor: 180 / Math.PI },
  wavelength: { title: 'Wavelength', unit: 'Å', factor: 1e10 },
};

/** Turns the detector about the beam's spot. A locked distance or PONI stays exactly as it is. */
export function tilted(geometry: Poni, rot1: number, rot2: number, locks: readonly Parameter[]): Poni {
  const distance = locks.includes('distance') ? geometry.distance : withTilts(geometry, rot1, rot2).distance;
  const turned = withTilts(geometry, rot1, rot2, distance);
  const kept = (name: 'poni1' | 'poni2'): number => (locks.includes(name) ? geometry : turned)[name];
  return { ...turned, poni1: kept('poni1'), poni2: kept('poni2') };
}
