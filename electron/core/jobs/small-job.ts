// Whether the CPU finishes a job in the time that a GPU takes to wake.
import { toFailure } from '../../model/errors.ts';
import type { JobName } from '../../model/jobs.ts';
import { inputGroups } from '../../model/map-inputs.ts';
import type { Recipe } from '../../model/recipe.ts';
import { basisOf } from '../../model/results/basis.ts';
import type { Preparer } from '../correct/preparer.ts';
import { openSeries, type Series } from '../frames/series/series.ts';
import { secondsOnCpu, slownessOf } from '../parts/guess-seconds.ts';

const wakingSeconds = 0.3;

/** Of what a GPU would spare the CPU. That is nothing of the writing, which is most of a plain `correct`. */
function slownessFor(job: JobName, { warp, integration, maps }: Recipe): number {
  if (job === 'warp' || (job === 'correct' && warp.enabled)) return slownessOf.warp;
  if (job === 'integrate') return integration.clip.enabled ? slownessOf.clipping : 1;
  if (job === 'reduce' && (maps.statistics.median || maps.statistics.clip !== null)) return slownessOf.order;
  return ['correct', 'reduce', 'calibrate', 'distortion'].includes(job) ? slownessOf.mean : slownessOf.maps;
}

function pixelsOf({ frames, rows, columns }: Series, range: Recipe['series']['frames']): number {
  return Math.max(0, Math.min(frames, range?.end ?? frames) - (range?.start ?? 0)) * rows * columns;
}

/** It looks only at the files' structure, so that the GPU can be woken early. */
export function isSmallJob(job: JobName, recipe: Recipe, preparer: Preparer): boolean {
  let pixels = 0;
  try {
    for (const [key, inputs] of inputGroups(basisOf(job, recipe))) {
      if (key === 'series.files') pixels += pixelsOf(preparer.peek(inputs), recipe.series.frames);
      else if (key.startsWith('maps.')) pixels += pixelsOf(openSeries(inputs, 'series', { lazily: true }), null);
    }
  } catch (error) {
    // The job itself refuses what cannot be opened, in its own words.
    if (toFailure(error).code === 'fault') throw error;
  }
  return secondsOnCpu(pixels * slownessFor(job, recipe)) < wakingSeconds;
}
