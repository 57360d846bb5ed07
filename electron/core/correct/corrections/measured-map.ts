import { keyOf, Memo } from '../../base/memo.ts';
import { readMap, type CorrectionMap } from '../../frames/read-map.ts';
import { readLike } from '../../frames/series/series.ts';
import type { PartInput } from '../opening/part.ts';

/** A dark or a flat, which is read again only when its files or its settings change. */
export class MeasuredMap {
  private readonly map = new Memo<CorrectionMap>();

  constructor(private readonly role: 'dark' | 'flat') {}

  async read({ recipe, opened, shape }: PartInput): Promise<CorrectionMap | undefined> {
    const { file, variance } = recipe[this.role];
    if (file === null) return undefined;
    const inputs = { file: readLike(opened.series, file, this.role), variance };
    return this.map.get([keyOf([shape, recipe.markers], inputs.file, variance)], () =>
      readMap(this.role, inputs, shape, recipe.markers),
    );
  }
}
