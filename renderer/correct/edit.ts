import type { Recipe } from '../../electron/model/recipe.ts';
import { display } from '../viewer/display.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

type Correction = 'dark' | 'flat' | 'solidAngle' | 'polarization' | 'dummy' | 'saturation' | 'noise';

/** Changes one setting of a correction, and shows the result. */
export function tune<C extends Correction, S extends keyof Recipe[C] & string>(
  correction: C,
  setting: S,
  value: Recipe[C][S],
): void {
  const current = workspace.work?.recipe[correction];
  if (!current) return;
  const control = typeof value === 'number' ? `${correction} ${setting}` : undefined;
  workspace.edit({ [correction]: { ...current, [setting]: value } }, control);
  const { source } = display.map ?? {};
  if (setting === 'enabled' && !value && source?.kind === 'correction' && source.name.startsWith(correction)) {
    display.closeMap();
  }
  display.showCorrections();
}
