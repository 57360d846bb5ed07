import { existsSync } from 'node:fs';
import { dirname, parse } from 'node:path';
import type { Open } from '../../contract/calls/call.ts';
import type { ClusterJob, longJobsCalls } from '../../contract/calls/long-jobs.ts';
import type { Unfinished } from '../../model/cluster.ts';
import { FiducialError } from '../../model/errors.ts';
import { LongOutputs } from '../long-outputs.ts';
import { writeChosen, type MainContext, type MainHandlers } from './context.ts';

/** Those that this application is writing just now. */
const underWay = new Set<string>();

/** As `writeChosen`, for a job that can be carried on if it is interrupted. */
export async function writeLong<T>(
  context: MainContext,
  file: string,
  write: (chosen: { file: string; open: Open }) => Promise<T>,
): Promise<T> {
  const outputs = new LongOutputs();
  outputs.set(file, true);
  underWay.add(file);
  try {
    const written = await writeChosen(context, file, write);
    outputs.set(file, false);
    return written;
  } finally {
    underWay.delete(file);
  }
}

const endings: Record<ClusterJob, string> = { integrate: 'integrated', correct: 'corrected', reduce: 'statistics' };
/** Until then, an output with nothing beside it may be that of a job in another window. */
const mostRemembered = 10;

export function longJobsHandlers(context: MainContext): MainHandlers<typeof longJobsCalls> {
  const { engine, dialogs } = context;
  const outputs = new LongOutputs();

  function requireListed(file: string): void {
    if (!outputs.all.includes(file)) throw new FiducialError('bad-option', `${file}: has no interrupted job any more.`);
  }

  return {
    async runOnCluster(request, control) {
      const suggestion = `${parse(request.work.recipe.series.files[0]?.file ?? '').name}-${endings[request.job]}.h5`;
      const filters = [{ name: 'HDF5', extensions: ['h5'] }];
      const file = await dialogs.chooseName("Save the cluster's result", suggestion, filters);
      if (file === undefined) return null;
      const notices = await writeLong(context, file, (chosen) =>
        engine.call('writeOnCluster', { ...request, ...chosen }, control),
      );
      return { file, notices };
    },

    async unfinishedJobs() {
      const [files, found] = [outputs.all, [] as Unfinished[]];
      for (const [at, file] of files.entries()) {
        // A share that is not mounted may be back tomorrow.
        if (underWay.has(file) || !existsSync(dirname(file))) continue;
        const unfinished = await engine.call('unfinishedAt', file);
        if (unfinished) found.push(unfinished);
        else if (at < files.length - mostRemembered) outputs.set(file, false);
      }
      return found;
    },

    carryOn({ file, devices }, control) {
      requireListed(file);
      return writeLong(context, file, (chosen) => engine.call('writeRest', { devices, ...chosen }, control));
    },

    async discardUnfinished(file) {
      requireListed(file);
      await engine.call('removeUnfinished', file);
      outputs.set(file, false);
      return undefined;
    },
  };
}
