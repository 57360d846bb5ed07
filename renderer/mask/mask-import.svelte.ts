import type { Input } from '../../electron/model/input.ts';
import { plainReading, type MaskReading } from '../../electron/model/recipe/mask.ts';
import { api } from '../bridge/api.ts';
import { chooseInput } from '../workspace/choose-input.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { editMask } from './edit-mask.ts';

export const isDioptasMask = ({ file }: Input): boolean => /\.mask$/i.test(file);

/** A mask file that is on show, but not in the recipe until the user has said how it is meant. */
class MaskImport {
  pending = $state.raw<{ file: Input; reading: MaskReading }>();

  choose(): Promise<void> {
    return chooseInput('mask', (file) => this.begin(file));
  }

  async begin(file: Input): Promise<void> {
    const { opening } = workspace;
    const recipe = workspace.work?.recipe;
    if (!recipe) return;
    await api.checkRecipe({ ...recipe, mask: { ...recipe.mask, file } });
    if (workspace.opening !== opening) return;
    this.pending = { file, reading: { ...plainReading, flipRows: isDioptasMask(file) } };
    workspace.step = 'Mask';
  }

  accept(): void {
    editMask({ ...this.pending });
    this.pending = undefined;
  }
}

export const maskImport = new MaskImport();
