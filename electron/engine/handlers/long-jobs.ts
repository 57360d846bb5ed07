import type { longJobsCalls } from '../../contract/calls/long-jobs.ts';
import { statFileSync } from '../../core/base/files/hashing.ts';
import { runOnCluster } from '../../core/cluster/run-on-cluster.ts';
import { hasSlurm } from '../../core/cluster/slurm.ts';
import { discardUnfinished, unfinishedAt } from '../../core/cluster/unfinished.ts';
import { runJob } from '../../core/jobs/run-job.ts';
import { FiducialError } from '../../model/errors.ts';
import { callerOf, destinationOf, type EngineHandlers } from './context.ts';

export const longJobsHandlers: EngineHandlers<typeof longJobsCalls> = {
  hasSlurm,

  async writeOnCluster({ job, work, slurm, file, open }, control) {
    // As the export of the corrected series has them.
    const params = job === 'correct' ? { variance: true, flags: true } : {};
    const request = { job, work, params, out: destinationOf(file, open), keeping: { endsAtCancel: true } };
    return (await runOnCluster(request, { ...slurm, waits: true }, { ...control, records: 'nothing' })).notices;
  },

  unfinishedAt: (file) => unfinishedAt(file)?.unfinished ?? null,

  async writeRest({ file, open, devices }, control) {
    const { asked, slurm, beganMs = 0 } = unfinishedAt(file) ?? {};
    if (!asked) throw new FiducialError('bad-option', `${file}: has no interrupted job any more.`);
    // The dialog asked only about a file that was there then.
    const overwrite = (statFileSync(file)?.ctimeMs ?? Infinity) < beganMs;
    const request = { ...asked, out: { ...destinationOf(file, open), overwrite }, keeping: { resumes: true } };
    const finished = slurm
      ? await runOnCluster(request, { ...slurm, waits: true }, { ...control, records: 'nothing' })
      : await runJob(request, { ...(await callerOf(devices, control)), records: 'nothing', cacheFor: undefined });
    return finished.notices;
  },

  removeUnfinished: async (file) => void (await discardUnfinished(file)),
};
