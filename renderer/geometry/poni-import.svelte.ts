import type { Geometry } from '../../electron/model/geometry/geometry.ts';
import { withImageFlipped, withPoniValues } from '../../electron/model/geometry/poni.ts';
import type { Recipe } from '../../electron/model/recipe.ts';
import { recipeParts } from '../../electron/model/results/basis.ts';
import { isSame } from '../../electron/model/same.ts';
import { api } from '../bridge/api.ts';
import { Latest } from '../bridge/latest.svelte.ts';
import { chooseInput } from '../workspace/choose-input.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { tellDecided } from '../workspace/settle.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { withShownWavelength } from './given.ts';

/** Loads a geometry. If neither it nor the rings give the orientation, or they disagree, it is previewed both ways. */
class PoniImport {
  /** The candidate that the user has picked. Without one, the first stays a guess. */
  answer = $state<number | 'unknown'>('unknown');
  /** Which candidate is on show. */
  readonly previewed = $derived(this.answer === 'unknown' ? 0 : this.answer);
  private question = $state.raw<{ opening: unknown; changes: Partial<Recipe>; candidates: Geometry[] }>();
  readonly guides = new Latest(api.traceGuides);

  /** As written, then with its rows flipped. Empty unless the question is open for this very series. */
  readonly candidates = $derived(
    this.question && this.question.opening === workspace.opening ? this.question.candidates : [],
  );

  private parts = $state.raw<{ opening: unknown; file: string; images: string[] }>();
  /** Those that the last file describes, where it has one for each part of the detector. */
  readonly images = $derived(this.parts && this.parts.opening === workspace.opening ? this.parts.images : []);

  chooseImage(name: string): Promise<void> {
    return notices.attempt('Reading', () => this.load(`${this.parts?.file}::${name}`));
  }

  choose(): Promise<void> {
    return chooseInput('poni', ({ file }) => this.load(file));
  }

  async load(file: string): Promise<void> {
    const { work, opening } = workspace;
    if (!work) return;
    const { geometry: read, recipe, images, notices: told } = await api.readPoni({ file, recipe: work.recipe });
    // What these frames have decided is not for any that were opened meanwhile.
    if (workspace.opening !== opening) return;
    const changes: Partial<Recipe> = Object.fromEntries(
      recipeParts.filter((part) => !isSame(recipe[part], work.recipe[part])).map((part) => [part, recipe[part]]),
    );
    const geometry = withShownWavelength(read, work);
    if (images.length > 0 || !file.includes('::')) this.parts = { opening, file: geometry.source, images };
    const isContradicted = told.some(({ severity, code }) => severity === 'conflict' && code === 'poni-read');
    if (geometry.detector.orientationSource === 'assumed' || isContradicted) {
      await api.checkRecipe({ ...recipe, geometry });
      this.question = { opening, changes, candidates: [geometry, withImageFlipped(geometry)] };
      this.answer = isContradicted ? 1 : 'unknown';
      workspace.step = 'Geometry';
    } else {
      await workspace.editIfUsable(() => ({ ...changes, geometry }));
      this.dismiss();
    }
    notices.tell(told);
    tellDecided(told.filter(({ code }) => ['orientation-found', 'part-chosen', 'settings-read'].includes(code)));
  }

  accept(): void {
    const geometry = this.candidates[this.previewed];
    const orientationSource = this.answer === 'unknown' ? 'assumed' : 'chosen';
    if (geometry)
      workspace.edit({ ...this.question?.changes, geometry: withPoniValues(geometry, { orientationSource }) });
    this.dismiss();
  }

  dismiss(): void {
    this.question = undefined;
    this.answer = 'unknown';
  }
}

export const poniImport = new PoniImport();
