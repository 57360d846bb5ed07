import { inputGroups } from '../../model/map-inputs.ts';
import type { Recipe } from '../../model/recipe.ts';
import { keyOf, Memo } from '../base/memo.ts';
import { filesAt } from '../frames/stamps.ts';

/** The files to which the links in a recipe's masks and maps lead. A series knows its own. */
export class LinkedFiles {
  private readonly memo = new Memo<string[]>();

  /** Only the links in files that were `read` count, and not those of a setting that is off. */
  async addedTo(read: string[], recipe: Recipe): Promise<string[]> {
    const groups = [...inputGroups({ ...recipe, series: { ...recipe.series, files: [] } })].filter(
      ([key, [input]]) => !key.endsWith('files') && input && read.includes(input.file),
    );
    const key = keyOf(null, ...groups.flatMap(([, inputs]) => inputs));
    const linked = await this.memo.get([key], () => groups.flatMap((group) => filesAt(...group)));
    return [...new Set([...read, ...linked])];
  }
}
