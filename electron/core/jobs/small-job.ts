// Whether the CPU finishes a job in the time that a GPU takes to wake.
import { toFailure } from '../../model/errors.ts';
import type { JobName } from '../../model/jobs.ts';
import { inputGroups } from '../../model/map-inputs.ts';
import type { Recipe } from '../../model/recipe.ts';
import { basisOf } from '../../model/results/basis.ts';
import { native } from '../base/native/addon.ts';
import type { Preparer } from '../correct/preparer.ts';
import { openSeries, type Series } from '../frames/series/series.ts';

const wakingSeconds = 0.3;

/** Roughly what a GPU would spare one core for each pixel of each frame. It spares nothing of the writing. */
function nanosecondsSpared(job: JobName, { warp, integration, maps }: Recipe): number {
  if (job === 'warp' || (job === 'correct' && warp.enabled)) return 100;
  if (job === 'correct') return 1;
  if (job === 'integrate') return integration.clip.enabled ? 15 : 5;
  if (job === 'reduce') return maps.statistics.median || maps.statistics.clip !== null ? 8 : 2;
  return job === 'calibrate' || job === 'distortion' ? 2 : 10;
}

function pixelsOf({ frames, rows, columns }: Series, range?: Recipe['series']['frames']): number {
  return Math.max(0, Math.min(frames, range?.end ?? frames) - (range?.start ?? 0)) * rows * columns;
}

export async function isSmallJob(job: JobName, recipe: Recipe, preparer: Preparer): Promise<boolean> {
  const basis = basisOf(job, recipe);
  let pixels = 0;
  try {
    for (const [key, inputs] of inputGroups(basis)) {
      if (key === 'series.files') pixels += pixelsOf((await preparer.open(recipe.series)).series, recipe.series.frames);
      else if (key.startsWith('maps.')) pixels += pixelsOf(openSeries(inputs, 'series', { lazily: true }));
    }
  } catch (error) {
    // The job itself refuses what cannot be opened, in its own words.
    if (toFailure(error).code === 'fault') throw error;
  }
  return (pixels * nanosecondsSpared(job, recipe) * 1e-9) / native.threadCount < wakingSeconds;
}
