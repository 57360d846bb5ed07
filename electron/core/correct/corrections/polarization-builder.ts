import { keyOf, Memo } from '../../base/memo.ts';
import { polarizationMap } from '../../instrument/placement/angle-maps.ts';
import { tableFilesOf } from '../../instrument/placement/corner-tables.ts';
import { geometryFor, type Builder, type BuilderInput, type Built } from './builder.ts';

export class PolarizationBuilder implements Builder<'polarization'> {
  private readonly map = new Memo<Float32Array>();

  async build({ recipe, shape, distortion }: BuilderInput): Promise<Built<'polarization'>> {
    const geometry = geometryFor('The polarization correction', recipe);
    const values = await this.map.get(
      [keyOf([geometry, shape, recipe.polarization], ...tableFilesOf(geometry.detector)), distortion],
      () => polarizationMap(geometry, shape, recipe.polarization, distortion),
    );
    return { effect: { divisor: { values } } };
  }
}
