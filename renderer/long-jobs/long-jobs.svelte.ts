import type { ClusterJob } from '../../electron/contract/calls/long-jobs.ts';
import type { SlurmChoice, Unfinished } from '../../electron/model/cluster.ts';
import type { Notice } from '../../electron/model/notice.ts';
import { api } from '../bridge/api.ts';
import { settleConflicts } from '../results/settle.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { jobs } from '../workspace/jobs.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

function tellWritten(file: string, told: Notice[]): void {
  notices.add('done', `Wrote ${file.replace(/\/[^/]*\{index\}[^/]*$/, '')}.`);
  notices.tell(told);
}

class LongJobs {
  hasSlurm = $state(false);
  slurm = $state<SlurmChoice>({ tasks: 8, options: '', isVirtual: false });
  unfinished = $state.raw<Unfinished[]>([]);
  /** A job that is under way may leave something unfinished, or finish it. */
  readonly isWriting = $derived(
    (['saveIntegrated', 'exportCorrected', 'runOnCluster', 'carryOn'] as const).some((call) => jobs.isRunning(call)),
  );

  /** A failure to look leaves all as it was. */
  async look(): Promise<void> {
    this.hasSlurm = await api.hasSlurm().catch(() => this.hasSlurm);
    this.unfinished = await api.unfinishedJobs().catch(() => this.unfinished);
  }

  async submit(job: ClusterJob): Promise<void> {
    const label = 'Running on the cluster';
    if (!(await settleConflicts(label, job))) return;
    const { work } = workspace;
    const slurm = { ...this.slurm, isVirtual: this.slurm.isVirtual && job !== 'reduce' };
    const written = work && (await jobs.run(label, 'runOnCluster', { job, work, slurm }));
    if (written) tellWritten(written.file, written.notices);
  }

  async carryOn(file: string): Promise<void> {
    this.unfinished = this.unfinished.filter((each) => each.file !== file);
    const told = await jobs.run('Carrying on', 'carryOn', { file, devices: [compute.device] });
    if (told) tellWritten(file, told);
  }

  async discard(file: string): Promise<void> {
    await notices.attempt('Discarding the job', () => api.discardUnfinished(file));
    await this.look();
  }
}

export const longJobs = new LongJobs();
