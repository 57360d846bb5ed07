import type { Waterfall } from '../../contract/calls/integration.ts';
import { jobParams, type JobName, type JobParams } from '../../model/jobs.ts';
import type { Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { Result } from '../../model/results/result.ts';
import { RingImageCache } from '../analysis/calibration/ring-image.ts';
import { MatrixCache } from '../analysis/integration/matrix.ts';
import type { Context } from '../base/context.ts';
import type { Guard } from '../base/files/guard.ts';
import type { Publish } from '../base/files/publish.ts';
import type { Prepared } from '../correct/prepared.ts';
import { Preparer, type PrepareOptions } from '../correct/preparer.ts';
import type { Parts } from '../parts/course.ts';
import type { Sharing } from '../parts/job-parts.ts';

/** What is worth keeping from one job to the next on the same files. */
export class JobCache {
  readonly preparer = new Preparer({ lazily: true });
  readonly ringImages = new RingImageCache();
  readonly matrices = new MatrixCache();
}

/** Where a job writes. Without it, maps go into Fiducial's own folder and other results stay in memory. */
export interface Destination extends Pick<Guard, 'overwrite' | 'inputs'> {
  file: string;
  /** For the geometry of warped frames. */
  poni?: string;
  /** From `stateOfFile`, if the job was asked for at an earlier time. */
  foundAs?: string;
}

/** Takes frames as they are written. */
export interface Following {
  /** It ends when no frame has come for this long. */
  quietSeconds: number;
  /** Ends it in good order, with all that has come. */
  stop?: AbortSignal;
  /** Hears of new patterns. Making the waterfall takes a moment, so it is given as a function. */
  onWaterfall?: (waterfall: () => Waterfall) => void;
}

export interface JobContext extends Context, Pick<Sharing, 'whole'> {
  cache: JobCache;
  parts: Parts;
  out?: Destination;
  /** What is written through this takes its place when the job has succeeded, and cannot be read before. */
  publish: Publish;
  /** For what others read while the job runs. */
  publishNow: Publish;
  /** Refuses, before any work, files that `publish` would refuse at the end. */
  checkPlaces(paths: string[]): void;
  follow?: Following;
  /** Tells the user, and throws at a conflict that was not allowed. */
  notify(notices: Notice[]): void;
  /** Prepares a recipe and tells what is doubtful about it. Its notices include the standing of the results in use. */
  prepare(recipe: Recipe, options?: PrepareOptions): Promise<Prepared>;
  /** The standing of the results that the job takes a geometry or a map from. */
  standing: Notice[];
}

export interface Outcome<Answer> extends Pick<Result, 'fitted' | 'maps'> {
  /** All that a front end may show. */
  answer: Answer;
  /** The part of that which a run keeps. */
  summary: object;
  /** Asked for only if the result is kept. */
  digests(): Result['outputs'] | Promise<Result['outputs']>;
  /** Files that were read and that the recipe does not name. */
  alsoRead?: string[];
}

export interface Job<Name extends JobName, Answer> {
  name: Name;
  params: (typeof jobParams)[Name];
  run(recipe: Recipe, params: JobParams<Name>, context: JobContext): Promise<Outcome<Answer>>;
}

export function defineJob<Name extends JobName, Answer>(name: Name, run: Job<Name, Answer>['run']): Job<Name, Answer> {
  return { name, params: jobParams[name], run };
}

export function requireDestination({ out }: JobContext): Destination {
  if (!out) throw new Error('This job needs a file to write.');
  return out;
}
