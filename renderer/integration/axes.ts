import { linesOf, twoThetaOfLine } from '../../electron/contract/calibrants.ts';
import { fromTwoTheta, radialUnits } from '../../electron/contract/radial-units.ts';
import type { Recipe } from '../../electron/contract/recipe.ts';
import type { Interval } from '../../electron/contract/recipe/integration.ts';
import type { Axis, Marker } from '../plot/model.ts';

export function radialAxis({ integration }: Recipe, range?: Interval): Axis {
  const { label, symbol } = radialUnits[integration.unit];
  return { label, unit: symbol, range };
}

/** None in the radius, which changes round a ring on a tilted detector. */
export function calibrantLines({ calibration, geometry, integration }: Recipe): Marker[] {
  const wavelength = geometry?.wavelength;
  if (!calibration.calibrant || !wavelength) return [];
  return linesOf(calibration.calibrant)
    .map(({ spacing, label }) => ({
      x: fromTwoTheta(integration.unit, twoThetaOfLine(spacing, wavelength), wavelength),
      label,
    }))
    .filter(({ x }) => Number.isFinite(x));
}
