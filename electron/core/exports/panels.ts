// What NeXus, DIALS, XDS and CrystFEL have in common: a detector of flat panels in a right-handed laboratory.
import { moduleSchema, type Geometry } from '../../contract/recipe/geometry.ts';
import { modulesOf } from '../detectors/gaps.ts';
import { panelsOf, placementOf } from '../geometry/placement.ts';
import { lengthOf, scaled } from '../geometry/vector.ts';
import type { Panel, Vector } from '../native/geometry.ts';
import type { Draft } from './draft.ts';
import { loseFeatures } from './losses.ts';

/** Turns one of our vectors, which are up, across and along the beam, into a receiver's x, y and z. */
export type Frame = (vector: Vector) => Vector;

/** NeXus and CrystFEL: y is up and z runs with the beam. */
export const mcStas: Frame = ([up, across, along]) => [-across, up, along];
/** DIALS: y is up and z points at the source. */
export const imgCif: Frame = ([up, across, along]) => [across, up, -along];

export const unit = (vector: Vector): Vector => scaled(vector, 1 / lengthOf(vector));

/** Twelve decimals and never an exponent, which not every receiver reads. */
export function decimal(value: number): string {
  return value
    .toFixed(12)
    .replace(/\.?0+$/, '')
    .replace(/^-0$/, '0');
}

function uncoveredPixels({ calibration }: Draft, panels: Panel[]): number {
  const [rows, columns] = calibration.shape;
  const accountedFor = calibration.mask?.slice() ?? new Uint8Array(rows * columns);
  for (const { top, left, height, width } of panels) {
    for (let row = top; row < top + height; row++) {
      accountedFor.fill(1, row * columns + left, row * columns + left + width);
    }
  }
  let count = 0;
  for (let at = accountedFor.indexOf(0); at >= 0; at = accountedFor.indexOf(0, at + 1)) count++;
  return count;
}

function choosePanels(draft: Draft, geometry: Geometry, unrefined: 'one' | 'modules'): Panel[] {
  const { shape, model } = draft.calibration;
  const refined = geometry.modules ?? [];
  if ((draft.settings.panels ?? (refined.length > 0 ? 'modules' : unrefined)) === 'one') {
    loseFeatures(draft, geometry, 'modules');
    return [placementOf(geometry, shape).plane];
  }
  const modules = refined.length > 0 || !model ? refined : modulesOf(model).map((box) => moduleSchema.parse(box));
  const panels = panelsOf(placementOf({ ...geometry, modules }, shape));
  const uncovered = uncoveredPixels(draft, panels);
  if (uncovered > 0) draft.omit(`${uncovered} pixels that lie between the modules and are not masked`);
  return panels;
}

/** Refined modules are panels unless the user asks for one. `unrefined` is the default for the catalogue's. */
export function panelsFor(draft: Draft, geometry: Geometry, unrefined: 'one' | 'modules'): Panel[] {
  loseFeatures(draft, geometry, 'distortion');
  if (geometry.wavelength === null) {
    draft.warnings.push(`The geometry has no wavelength, which ${draft.receiver} needs. Add it there.`);
  }
  if (geometry.orientation % 2 === 1 && !draft.isMirrored) {
    draft.warnings.push(
      `In orientation ${geometry.orientation} the image is mirrored as the sample sees it, and most detectors ` +
        'have orientation 2. Powder rings cannot tell the two apart, but the wrong one inverts anomalous differences. ' +
        'To change it, mirror the geometry (--mirror).',
    );
  }
  return choosePanels(draft, geometry, unrefined);
}

/** The share of the beam that is polarized in one plane, and the normal of that plane. */
export function polarizationOf({ calibration, isMirrored }: Draft): { fraction: number; normal: Vector } | undefined {
  const polarization = calibration.recipe?.polarization;
  if (!polarization?.enabled) return undefined;
  const axisOffset = isMirrored ? -polarization.axisOffset : polarization.axisOffset;
  return { fraction: (1 + polarization.factor) / 2, normal: [Math.cos(axisOffset), Math.sin(axisOffset), 0] };
}
