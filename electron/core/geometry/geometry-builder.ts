import { FiducialError } from '../../contract/errors.ts';
import type { Geometry, Recipe } from '../../contract/recipe.ts';
import type { CorrectionMaps } from '../native/module.ts';
import { keyOf, Memo } from '../recipe/memo.ts';
import type { PartInput, PartResult } from '../recipe/part.ts';
import { polarizationMap, solidAngleMap } from './correction-maps.ts';
import { requireFittingShape } from './placement.ts';
import { geometryWarnings } from './warnings.ts';

function geometryFor(correction: string, { geometry }: Recipe): Geometry {
  if (geometry) return geometry;
  throw new FiducialError('bad-option', `The ${correction} correction needs a geometry. Give a PONI file (--poni).`);
}

/** The divisors that follow from the geometry. */
export class GeometryBuilder {
  private readonly solidAngle = new Memo<Float32Array>();
  private readonly polarization = new Memo<Float32Array>();

  async build({ recipe, opened, shape, distortion }: PartInput): Promise<PartResult & { maps: CorrectionMaps }> {
    const { geometry, solidAngle, polarization } = recipe;
    if (geometry) requireFittingShape(geometry, shape);
    const maps: CorrectionMaps = {};
    if (solidAngle.enabled) {
      maps.solidAngle = await this.solidAngle.get([keyOf([geometry, shape, solidAngle]), distortion], () =>
        solidAngleMap(geometryFor('solid-angle', recipe), shape, solidAngle.absolute, distortion),
      );
    }
    if (polarization.enabled) {
      maps.polarization = await this.polarization.get([keyOf([geometry, shape, polarization]), distortion], () =>
        polarizationMap(geometryFor('polarization', recipe), shape, polarization, distortion),
      );
    }
    return { maps, files: [], warnings: geometry ? geometryWarnings(geometry, opened.series.header) : [] };
  }
}
