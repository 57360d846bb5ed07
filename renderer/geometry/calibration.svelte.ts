import type { Failure } from '../../electron/model/errors.ts';
import { withField, type Parameter } from '../../electron/model/geometry/geometry.ts';
import { withPoniValues, type Poni } from '../../electron/model/geometry/poni.ts';
import type { Recipe } from '../../electron/model/recipe.ts';
import type { CalibrationSettings } from '../../electron/model/recipe/geometry.ts';
import { basisOf, withoutGeometry } from '../../electron/model/results/basis.ts';
import { calibrantOf, forNextFit, workAfter } from '../../electron/model/results/use-fit.ts';
import { fitOf } from '../../electron/model/results/work.ts';
import { isSame } from '../../electron/model/same.ts';
import { api } from '../bridge/api.ts';
import { Latest } from '../bridge/latest.svelte.ts';
import { runForResult } from '../results/run-job.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { looks } from '../workspace/looks.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { locksOf } from './given.ts';

const withLocksOnShow = (recipe: Recipe): Recipe => ({
  ...recipe,
  calibration: { ...recipe.calibration, locks: locksOf(recipe) },
});

const askedWith = (recipe: Recipe): Recipe => basisOf('calibrate', forNextFit(withLocksOnShow(recipe), false));

/** The Geometry step's actions, and the rings that it shows. */
class Calibrator {
  readonly rings = new Latest(api.measureRings);
  private refused = $state.raw<{ basis: Recipe; changes: number; failure: Failure }>();
  /** Why the last calibration gave nothing. It goes as soon as anything changes that the calibration read. */
  readonly refusal = $derived.by(() => {
    const [{ refused }, recipe] = [this, workspace.work?.recipe];
    return refused?.changes === looks.changes && recipe && isSame(refused.basis, askedWith(recipe))
      ? refused.failure
      : undefined;
  });
  /** The one that was named, or else recognised. */
  readonly calibrant = $derived(workspace.work ? calibrantOf(workspace.work) : null);
  readonly evidence = $derived(this.rings.answer?.result);

  /** With `values`, also changes the geometry, which so counts as edited. */
  edit(change: Partial<CalibrationSettings>, control = '', values?: Partial<Poni>): void {
    if (!workspace.work) return;
    const { calibration, geometry } = workspace.work.recipe;
    const edited = geometry && values ? withPoniValues(geometry, values) : geometry;
    // Picks and excluded rings name lines, so they settle a calibrant that was only recognised.
    const namesLines = Boolean(change.picks?.length) || Boolean(change.excludedLines?.length);
    const settled = namesLines ? { calibrant: calibrantOf(workspace.work) } : {};
    workspace.edit({ calibration: { ...calibration, ...settled, ...change }, geometry: edited }, control);
  }

  toggleLock(name: Parameter): void {
    const locks = workspace.work ? locksOf(workspace.work.recipe) : [];
    this.edit({ locks: locks.includes(name) ? locks.filter((other) => other !== name) : [...locks, name] });
  }

  /** Its locks and its orientation go with it. */
  discardGeometry(): void {
    if (!workspace.work) return;
    const recipe = withoutGeometry(workspace.work.recipe);
    const calibration: CalibrationSettings = {
      ...recipe.calibration,
      start: null,
      orientation: null,
      locks: ['wavelength'],
    };
    workspace.edit({ ...recipe, calibration });
  }

  dropField(): void {
    const { calibration, geometry } = workspace.work?.recipe ?? {};
    if (calibration && geometry)
      workspace.edit({
        calibration: { ...calibration, refineDistortion: false },
        geometry: withField(geometry, undefined),
      });
  }

  /** The geometry in use gives the locked values. It and the result are one step of undo. */
  async run(acceptDoubts = false): Promise<void> {
    if (!workspace.work) return;
    const { recipe, results, series } = workspace.work;
    // A doubtful fit must not vouch for its own repeat.
    const isDoubtful = Boolean(recipe.geometry && fitOf(workspace.work)?.fitted.fit.doubts.length);
    const work = { recipe: forNextFit(withLocksOnShow(recipe), acceptDoubts, isDoubtful), results };
    this.refused = undefined;
    const answer = await runForResult('Calibrating', 'calibrate', { work, devices: [compute.device] });
    const now = workspace.work;
    if (!answer || now?.series.rows !== series.rows || now.series.columns !== series.columns) return;
    if ('refusal' in answer) {
      this.refused = { basis: askedWith(recipe), changes: looks.changes, failure: answer.refusal };
    } else if (now.recipe.geometry?.source === recipe.geometry?.source) {
      workspace.change((current) => workAfter(current, answer.result, recipe));
    } else {
      notices.add('warning', 'The geometry was replaced while the calibration ran, so its result was set aside.');
    }
  }
}

export const calibrator = new Calibrator();
