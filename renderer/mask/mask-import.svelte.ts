import type { Input } from '../../electron/model/input.ts';
import type { LayerId } from '../../electron/model/mask/pixel.ts';
import type { Notice } from '../../electron/model/notice.ts';
import type { Recipe } from '../../electron/model/recipe.ts';
import { emptyMask, plainReading, type MaskReading, type MaskRule } from '../../electron/model/recipe/mask.ts';
import { withoutGeometry } from '../../electron/model/results/basis.ts';
import { workOf } from '../../electron/model/results/work.ts';
import { api } from '../bridge/api.ts';
import { chooseInput } from '../workspace/choose-input.svelte.ts';
import { findAgain } from '../workspace/moved-files.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { editMask } from './edit-mask.ts';

export interface PendingMask {
  file: Input;
  reading: MaskReading;
  /** The layer whose file it takes the place of. Without one, it becomes a new layer. */
  replaces?: LayerId;
}

/** The mask as it would be with the import, and the layer that this would be. */
export function withImport(
  mask: Recipe['mask'],
  { file, reading, replaces }: PendingMask,
): { mask: Recipe['mask']; layer: LayerId } {
  if (replaces === 'imported' || (replaces === undefined && mask.file === null))
    return { mask: { ...mask, file, reading }, layer: 'imported' };
  const layer = typeof replaces === 'number' ? replaces : mask.rules.length;
  const { name, colour, grow = 0 } = mask.rules[layer] ?? {};
  const stated = { ...reading, flipRows: reading.flipRows ?? false };
  const rule: MaskRule = { kind: 'file', file, reading: stated, name, colour, grow, enabled: true };
  return { mask: { ...mask, rules: mask.rules.toSpliced(layer, 1, rule) }, layer };
}

/** A mask file that is on show, but not in the recipe until the user has said how it is meant. */
class MaskImport {
  private asked = $state.raw<{ opening: unknown; mask: PendingMask }>();
  /** Only for the frames that it was checked against. */
  readonly pending = $derived(this.asked?.opening === workspace.opening ? this.asked?.mask : undefined);
  /** Why its rows were first shown as they were. */
  decided = $state.raw<Notice[]>([]);

  choose(replaces?: LayerId): Promise<void> {
    return chooseInput('mask', (file) => this.begin(file, replaces));
  }

  async begin(file: Input, replaces?: LayerId): Promise<void> {
    const { opening, work } = workspace;
    if (!work) return;
    const found = await findAgain(work, [file.file]);
    if (workspace.opening !== opening) return;
    if (found.moved(work) !== work) return workspace.change(found.follow);
    // Some files count in millimetres or panel by panel, and the geometry has the sizes of those.
    const { geometry } = work.recipe;
    const alone = { ...withoutGeometry(work.recipe), geometry, mask: { ...emptyMask, file, reading: plainReading } };
    await api.checkRecipe(alone).catch(found.unlessLostBefore);
    const settled = await api.settleConventions(workOf(alone));
    if (workspace.opening !== opening) return;
    this.asked = { opening, mask: { file, reading: settled.recipe.mask.reading, replaces } };
    this.decided = settled.notices.filter(({ setting }) => setting === 'maskRows');
    workspace.step = 'Mask';
  }

  read(reading: MaskReading): void {
    if (!this.asked) return;
    if (reading.flipRows !== this.asked.mask.reading.flipRows) this.decided = [];
    this.asked = { ...this.asked, mask: { ...this.asked.mask, reading } };
  }

  accept(): void {
    const mask = workspace.work?.recipe.mask;
    if (mask && this.pending) editMask(withImport(mask, this.pending).mask);
    this.asked = undefined;
  }

  cancel(): void {
    if (this.pending) notices.clearErrors();
    this.asked = undefined;
  }
}

export const maskImport = new MaskImport();
