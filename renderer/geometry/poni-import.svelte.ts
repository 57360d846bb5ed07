import type { Geometry } from '../../electron/model/geometry/geometry.ts';
import { geometryOf, poniOf, withPoniValues, withRowsFlipped } from '../../electron/model/geometry/poni.ts';
import { api } from '../bridge/api.ts';
import { Latest } from '../bridge/latest.svelte.ts';
import { chooseInput } from '../workspace/choose-input.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

/** Loads a PONI. One that states no orientation is previewed both ways until the user settles it. */
class PoniImport {
  /** Which candidate is on show. */
  previewed = $state(0);
  private question = $state.raw<{ opening: unknown; candidates: Geometry[] }>();
  readonly guides = new Latest(api.traceGuides);

  /** As written, then with its rows flipped. Empty unless the question is open for this very series. */
  readonly candidates = $derived(
    this.question && this.question.opening === workspace.opening ? this.question.candidates : [],
  );

  choose(): Promise<void> {
    return chooseInput('poni', ({ file }) => this.load(file));
  }

  async load(file: string): Promise<void> {
    const { geometry, notices: told } = await api.readPoni(file);
    if (geometry.detector.orientationSource === 'stated') {
      await workspace.editIfUsable(() => ({ geometry }));
      this.dismiss();
    } else if (workspace.work) {
      await api.checkRecipe({ ...workspace.work.recipe, geometry });
      const candidates = [
        withPoniValues(geometry, { orientationSource: 'chosen' }),
        geometryOf(withRowsFlipped(poniOf(geometry))),
      ];
      this.question = { opening: workspace.opening, candidates };
      this.previewed = 0;
      workspace.step = 'Geometry';
    }
    notices.tell(told);
  }

  accept(): void {
    const geometry = this.candidates[this.previewed];
    if (geometry) workspace.edit({ geometry });
    this.dismiss();
  }

  dismiss(): void {
    this.question = undefined;
    this.previewed = 0;
  }
}

export const poniImport = new PoniImport();
