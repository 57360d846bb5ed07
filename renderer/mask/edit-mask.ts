import type { Recipe } from '../../electron/model/recipe.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

/** Edits that one `control` makes in quick succession are undone together. */
export function editMask(change: Partial<Recipe['mask']>, control?: string): void {
  if (workspace.work) workspace.edit({ mask: { ...workspace.work.recipe.mask, ...change } }, control);
}
