import type { JobName } from '../../model/jobs.ts';
import { beamPathJob } from './beam-path.ts';
import { calibrateJob } from './calibrate.ts';
import { correctJob } from './correct.ts';
import { distortionJob } from './distortion.ts';
import { integrateJob } from './integrate.ts';
import type { Job } from './job.ts';
import { darkCurrentJob, mapsJob, pedestalsJob, transferJob } from './maps.ts';
import { mergeJob } from './merge.ts';
import { reduceJob } from './reduce.ts';
import { warpJob } from './warp.ts';

/** Every job. The command line, the engine and a rerun all reach them through `runJob`. */
export const jobs = {
  transfer: transferJob,
  pedestals: pedestalsJob,
  'dark-current': darkCurrentJob,
  maps: mapsJob,
  distortion: distortionJob,
  calibrate: calibrateJob,
  reduce: reduceJob,
  merge: mergeJob,
  'beam-path': beamPathJob,
  correct: correctJob,
  warp: warpJob,
  integrate: integrateJob,
} satisfies { [Name in JobName]: Job<Name, unknown> };

export type AnswerOf<Name extends JobName> = Awaited<ReturnType<(typeof jobs)[Name]['run']>>['answer'];
