import { evidenceOf } from '../../electron/model/results/standing.ts';
import { withCalibrant } from '../../electron/model/results/use-fit.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { calibrator } from './calibration.svelte.ts';
import { poniImport } from './poni-import.svelte.ts';

/** Without a calibrant, the rings are drawn where the image's strongest ones should lie. */
export function predictsRings(): boolean {
  const recipe = workspace.work?.recipe;
  return Boolean(recipe?.geometry?.beam.wavelength && calibrator.calibrant) && poniImport.candidates.length === 0;
}

/** Keeps the rings measured, whichever view is on show. It must be called as a component starts. */
export function keepRingsMeasured(): void {
  const isWanted = $derived(predictsRings());
  $effect(() => {
    const { work, frameRequest } = workspace;
    if (!isWanted || !work || !frameRequest) return calibrator.rings.ask(undefined);
    calibrator.rings.ask({
      ...frameRequest,
      recipe: withCalibrant(frameRequest.recipe, calibrator.calibrant),
      // A fit is judged on the mean that it came from, and any other geometry on the frame on show.
      onMean: evidenceOf(work).residuals !== undefined,
    });
  });
  $effect(() => () => calibrator.rings.ask(undefined));
}
