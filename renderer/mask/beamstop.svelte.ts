import type { Point } from '../../electron/model/recipe.ts';
import { emptyMask, type MaskPixels, type MaskShape } from '../../electron/model/recipe/mask.ts';
import { assembled } from '../assembled/assembled.svelte.ts';
import { api } from '../bridge/api.ts';
import { display } from '../viewer/display.svelte.ts';
import { aboutSubject } from '../viewer/subject-calls.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { editMask } from './edit-mask.ts';

/** Fills a shadow from a click. Changing a setting fills the last one again, unless it has been edited since. */
class Beamstop {
  /** How far up from the shadow's level to its surroundings' the fill rises. */
  percent = $state(50);
  margin = $state(2);
  private last?: { seed: Point; polygon: MaskShape | MaskPixels; isAssembled: boolean };
  private newest = 0;

  /** Gives the new polygon's place among the shapes. */
  fill(seed: Point, unmasks: boolean): Promise<number | undefined> {
    this.last = undefined;
    return this.outline(seed, unmasks);
  }

  async tune(change: Partial<Pick<Beamstop, 'percent' | 'margin'>>): Promise<void> {
    Object.assign(this, change);
    const last = this.last?.isAssembled === display.isAssembled ? this.last : undefined;
    if (last && workspace.work?.recipe.mask.shapes.includes(last.polygon))
      await this.outline(last.seed, last.polygon.unmask === true);
  }

  private async outline(seed: Point, unmasks: boolean): Promise<number | undefined> {
    const { subject, isAssembled } = display;
    const { opening } = workspace;
    if (!subject?.recipe) return undefined;
    // What is drawn already must not wall the fill in, nor may any layer hide a shadow that is to be freed.
    const recipe = { ...subject.recipe, mask: unmasks ? emptyMask : { ...subject.recipe.mask, shapes: [] } };
    const settings = { share: this.percent / 100, margin: this.margin };
    const turn = ++this.newest;
    let place: number | undefined;
    await notices.attempt('Filling the shadow', async () => {
      const points = await aboutSubject(api.outlineShadow)({
        ...subject,
        recipe,
        layer: 'corrected',
        assembled: isAssembled,
        ...seed,
        ...settings,
      });
      const outline: MaskShape = { kind: 'polygon', points, ...(unmasks && { unmask: true }) };
      const polygon = isAssembled ? await assembled.pixelsUnder(outline) : outline;
      if (!polygon || turn !== this.newest || workspace.opening !== opening) return;
      const shapes = workspace.work?.recipe.mask.shapes ?? [];
      const earlier = this.last ? shapes.indexOf(this.last.polygon) : -1;
      place = earlier < 0 ? shapes.length : earlier;
      editMask({ shapes: shapes.toSpliced(place, 1, polygon) }, earlier < 0 ? undefined : 'beamstop');
      this.last = { seed, polygon, isAssembled };
    });
    return place;
  }
}

export const beamstop = new Beamstop();
