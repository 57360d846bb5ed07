import type { Recipe, Shape } from '../../contract/recipe.ts';
import type { Header } from '../../contract/series.ts';
import { differ } from '../geometry/warnings.ts';
import { readMap, type CorrectionMap } from '../maps/read-map.ts';
import type { CorrectionMaps } from '../native/module.ts';
import { keyOf, Memo } from '../recipe/memo.ts';
import type { PartInput, PartResult } from '../recipe/part.ts';

/** What is allowed, yet probably not meant. */
function mismatchWarnings({ flat, dark }: Recipe, header: Header, darkHeader?: Header): string[] {
  const warnings = [];
  const [exposure, darkExposure] = [header.exposure?.value, darkHeader?.exposure?.value];
  if (exposure && darkExposure && differ(exposure, darkExposure, 0.001)) {
    warnings.push(`${dark.file ?? ''}: this dark's exposure is ${darkExposure} s, but the frames' is ${exposure} s.`);
  }
  if (flat.enabled && header.flatApplied?.value) {
    warnings.push(`The frames' header says that a flat field was already applied (${header.flatApplied.source}).`);
  }
  return warnings;
}

export interface Response extends PartResult {
  maps: CorrectionMaps;
  /** How each map was obtained. */
  notes: { dark?: string; flat?: string };
}

/** The maps that describe the detector's response. */
export class ResponseBuilder {
  private readonly maps = { dark: new Memo<CorrectionMap>(), flat: new Memo<CorrectionMap>() };

  async build({ recipe, opened, shape }: PartInput): Promise<Response> {
    const dark = await this.readMap('dark', recipe, shape);
    const flat = await this.readMap('flat', recipe, shape);
    return {
      maps: { dark: dark?.values, darkVariance: dark?.variance, flat: flat?.values, flatVariance: flat?.variance },
      notes: { dark: dark?.note, flat: flat?.note },
      files: [dark?.files ?? [], flat?.files ?? []].flat(),
      warnings: [
        dark?.warnings ?? [],
        flat?.warnings ?? [],
        mismatchWarnings(recipe, opened.series.header, dark?.header),
      ].flat(),
    };
  }

  private async readMap(role: 'dark' | 'flat', recipe: Recipe, shape: Shape): Promise<CorrectionMap | undefined> {
    const { enabled, file, variance } = recipe[role];
    if (!enabled || file === null) return undefined;
    return this.maps[role].get([keyOf([shape, recipe.markers], file, variance)], () =>
      readMap(role, { file, variance }, shape, recipe.markers),
    );
  }
}
