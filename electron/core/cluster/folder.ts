// A cluster's job keeps its plan, its parts and its logs in a hidden folder beside the output, which every node sees.
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import type { SlurmChoice } from '../../model/cluster.ts';
import type { Device } from '../../model/devices.ts';
import type { Failure } from '../../model/errors.ts';
import type { JobName } from '../../model/jobs.ts';
import type { Notice, NoticeCode } from '../../model/notice.ts';
import type { FrameRange } from '../../model/recipe/maps.ts';
import { statFileSync } from '../base/files/hashing.ts';
import { readRecords, recordOf, type Identity } from '../base/files/journal.ts';
import { partialPath, targetOf } from '../base/files/partial-files.ts';
import { ifPossible } from '../base/files/if-possible.ts';
import { writing } from '../base/files/system-errors.ts';
import type { Destination } from '../jobs/job.ts';
import type { Caller, Finished } from '../jobs/run-job.ts';
import type { Divisible, MadePart } from '../parts/course.ts';
import type { AskedJob } from '../parts/job-parts.ts';
import type { SlurmJob } from './slurm.ts';

/** `range` may have missing frames besides the `frames` that have data. */
export interface Task {
  range: FrameRange;
  frames: number;
  units: number;
}

export interface Plan
  extends
    Identity,
    Omit<SlurmChoice, 'tasks'>,
    Pick<Caller, 'deviceIds' | 'records'>,
    Pick<Divisible, 'shared' | 'heading'> {
  /** Under which Slurm knows its jobs. */
  name: string;
  asked: AskedJob;
  out: Omit<Destination, 'inputs'>;
  allowed?: NoticeCode[];
  beganMs: number;
  tasks: Task[];
}

export interface Submitted {
  /** Absent where only the merge was left. */
  array?: SlurmJob;
  tasks: number[];
  merge?: SlurmJob;
}

export interface TaskReport extends Omit<MadePart, 'file'> {
  devices: Device[];
  notices: Notice[];
}

export interface MergeReport extends Pick<Caller, 'records'> {
  finished: Finished<JobName>;
  /** Of the output. */
  modifiedMs?: number;
}

/** The files that a job has written for each frame or pattern, if it writes such. */
export const filesOf = ({ answer }: Finished<JobName>): string[] | undefined => (answer as { files?: string[] }).files;

/** Of many files, the last to take its place speaks for all. */
export const modifiedMsOf = ({ out }: Plan, finished: Finished<JobName>): number | undefined =>
  statFileSync(filesOf(finished)?.at(-1) ?? out.file)?.mtimeMs;

/** A task's number, or the merge. */
export type Step = number | 'merge';

type Contents = Record<'plan', Plan> &
  Record<'submitted', Submitted> &
  /** Nobody waits, so the merge clears up. */
  Record<'unwatched', true> &
  Record<`${number}.done`, TaskReport> &
  Record<`${number}.progress`, number> &
  Record<'merge.done', MergeReport> &
  Record<`${Step}.failed`, Failure>;

const mostLogLines = 5;

export class JobFolder {
  constructor(readonly path: string) {}

  static of(out: string): JobFolder {
    const target = targetOf(out);
    return new JobFolder(join(dirname(target), `.${basename(target)}.slurm`));
  }

  get exists(): boolean {
    return existsSync(this.path);
  }

  get script(): string {
    return join(this.path, 'job.sh');
  }

  names(): Set<string> {
    return new Set(ifPossible(() => readdirSync(this.path)));
  }

  partOf(task: number): string {
    return join(this.path, `${task}.h5`);
  }

  /** What a task writes to. Where each frame or pattern has a file, the merge gives those their names. */
  outOf(task: number, { heading, out }: Plan): string {
    return heading ? join(this.path, `${task}.files`, `{index}-{sector}${extname(out.file)}`) : this.partOf(task);
  }

  /** That of a task which has finished, and whose files are all there. */
  reportOf(task: number): TaskReport | undefined {
    const report = this.read(`${task}.done`);
    return (report?.files ?? [this.partOf(task)]).every((file) => existsSync(file)) ? report : undefined;
  }

  logOf(step: Step): string {
    return join(this.path, `${step}.log`);
  }

  endOfLog(step: Step): string {
    const log = ifPossible(() => readFileSync(this.logOf(step), 'utf8')) ?? '';
    return log.trim().split('\n').slice(-mostLogLines).join('\n');
  }

  read<Name extends keyof Contents>(name: Name): Contents[Name] | undefined {
    return readRecords(join(this.path, name)).records[0] as Contents[Name] | undefined;
  }

  write<Name extends keyof Contents>(name: Name, value: Contents[Name]): void {
    const file = join(this.path, name);
    const temporary = partialPath(file);
    writing(file, () => {
      writeFileSync(temporary, recordOf(value));
      renameSync(temporary, file);
    });
  }

  remove(...names: (keyof Contents)[]): void {
    for (const name of names) rmSync(join(this.path, name), { force: true });
  }

  /** A log that Slurm still has open on a network disk may keep the empty folder there. */
  discard(): void {
    ifPossible(() => {
      this.remove('plan');
      rmSync(this.path, { recursive: true, force: true });
    });
  }

  /** A task that has begun anew counts as far as it has come. */
  framesDone({ tasks }: Plan, names = this.names()): number {
    const doneIn = ({ frames }: Task, task: number): number =>
      names.has(`${task}.done`) ? frames : (names.has(`${task}.progress`) && this.read(`${task}.progress`)) || 0;
    return tasks.reduce((sum, task, at) => sum + doneIn(task, at), 0);
  }
}

export const framesOf = ({ tasks }: Plan): number => tasks.reduce((sum, { frames }) => sum + frames, 0);
