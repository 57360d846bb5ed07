// The parts of one job: taken over from an interrupted run, kept for the next one, or left to other processes.
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FiducialError, toFailure } from '../../model/errors.ts';
import type { JobName } from '../../model/jobs.ts';
import { note, warning, type Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { Work } from '../../model/results/work.ts';
import { capitalised } from '../../model/text/words.ts';
import {
  addEntry,
  discard,
  dropTornEnd,
  framesDoneIn,
  hasItsFiles,
  journalsOf,
  type Heading,
  type Identity,
  type Journal,
} from '../base/files/journal.ts';
import { journalName, ownerlessPath, partialPath, targetOf } from '../base/files/partial-files.ts';
import { ifPossible } from '../base/files/if-possible.ts';
import { writing } from '../base/files/system-errors.ts';
import type { Hdf5Contents } from '../base/native/file-types.ts';
import type { Prepared } from '../correct/prepared.ts';
import { Course, type Divisible, type Keep, type MadePart, type Parts } from './course.ts';
import { identityOf } from './identity.ts';
import { isLong } from './pace.ts';
import { withPartRecord } from './part-record.ts';

/** A job as it is asked for, less its place and its devices. */
export interface AskedJob {
  job: JobName;
  work: Work;
  params: object;
  notices?: Notice[];
}

/** With this, a long job keeps the parts that it has finished. */
export interface Keeping {
  /** Carries on from those of an interrupted run. */
  resumes?: boolean;
  /** A cancelled job is not wanted any more. */
  endsAtCancel?: boolean;
  /** Where the job is given files that were opened before it began. */
  readsSinceMs?: number;
  /** Stands for the output of a job that has no destination. */
  place?: string;
}

/** For a job that is shared among processes. */
export interface Sharing {
  /** Gives the parts that others have made of the work, or throws. */
  delegate?: (work: Divisible, identity: ReturnType<typeof identityOf>) => MadePart[];
  /** The whole job's frames, of which this process takes some, and what was worked out from all of them. */
  whole?: { frames: Recipe['series']['frames'] } & Pick<Divisible, 'shared' | 'heading'>;
  onFinished?: (part: Omit<MadePart, 'file'>) => void;
}

interface Setting {
  asked: AskedJob;
  /** The output, beside which the parts are kept. */
  place?: string;
  keeping?: Keeping;
  sharing?: Sharing;
  notify: (notices: Notice[]) => void;
}

export function objectionTo(earlier: Identity, now: Identity): string | undefined {
  if (earlier.settings !== now.settings) return 'had other settings';
  return earlier.inputs === now.inputs ? undefined : 'read inputs that have changed since';
}

export const notResumed = (objection: string, file: string): Notice =>
  warning('not-resumed', `the interrupted job ${objection}, so this one starts from the first frame.`, { file });

export class JobParts implements Parts {
  private readonly began: number;
  private course?: Course<unknown>;
  private frames = { kept: 0, all: 0 };
  /** A job that starts again on another device goes on from its own parts. */
  private isSecondAttempt = false;

  constructor(private readonly setting: Setting) {
    // A file's time has fractions of a millisecond.
    this.began = (setting.keeping?.readsSinceMs ?? Date.now()) + 1;
  }

  recorded(prepared: Prepared, contents: Hdf5Contents): Hdf5Contents {
    return withPartRecord(this.setting.asked, prepared, contents);
  }

  begin<Note>(work: Divisible): Course<Note> {
    const { asked, place, keeping, sharing } = this.setting;
    const made = sharing?.delegate?.(work, identityOf(asked, work.prepared, this.began));
    const keep = !made && keeping && place !== undefined ? writing(place, () => this.keepFor(work, place)) : undefined;
    return (this.course = new Course<Note>(work, keep, made));
  }

  private keepFor(work: Divisible, place: string): Keep | undefined {
    const { asked, keeping, notify } = this.setting;
    const resumes = keeping?.resumes === true || this.isSecondAttempt;
    const isKept = work.indivisible === undefined && isLong(work);
    if (keeping?.resumes && work.indivisible !== undefined)
      notify([
        note('not-resumed', `${capitalised(work.indivisible)} needs all the frames at once, so it starts anew.`),
      ]);
    // A place that only stands for an output is shared with other jobs, which may be running.
    const isOwn = (journal: Journal): boolean => keeping?.place === undefined || !journal.isInUse;
    const journals = isKept || resumes ? journalsOf(place).filter(isOwn) : [];
    if (!isKept && journals.length === 0) return undefined;

    const { settings, inputs } = identityOf(asked, work.prepared, this.began);
    const frames = work.framesBefore(work.units);
    const heading: Heading = { settings, inputs, frames, beganMs: this.began, out: targetOf(place), request: asked };
    const earlier = resumes ? this.fittingAmong(journals, heading, place) : undefined;
    for (const journal of journals) if (journal !== earlier && !this.isInUse(journal)) discard(journal);
    if (!earlier && !isKept) return undefined;

    const folder = partialPath(heading.out);
    if (earlier) {
      // Of two processes that carry on at once, only one gets the folder.
      renameSync(earlier.folder, folder);
      dropTornEnd(folder, earlier.bytes);
      notify([note('resumed', `Carrying on after ${framesDoneIn(earlier)} of ${frames} frames.`)]);
    } else mkdirSync(folder);
    this.frames = { kept: earlier ? framesDoneIn(earlier) : 0, all: frames };
    const add: Keep['add'] = async (entry) => {
      await addEntry(folder, heading, entry);
      this.frames.kept = entry.frames;
    };
    return { folder, entries: earlier?.entries ?? [], add };
  }

  /** Slurm runs no task twice at once. */
  private isInUse({ isInUse }: Journal): boolean {
    return isInUse && !this.setting.sharing?.whole;
  }

  private fittingAmong(journals: Journal[], now: Identity, place: string): Journal | undefined {
    if (journals.some((journal) => this.isInUse(journal)))
      throw new FiducialError(
        'cannot-write',
        `${place}: is still being written by another job. Wait, or end that one.`,
      );
    const objections = journals.map(
      (journal) =>
        objectionTo(journal.heading, now) ?? (hasItsFiles(journal) ? undefined : 'has lost some of its files'),
    );
    const [fitting, [objection]] = [journals[objections.indexOf(undefined)], objections];
    if (!fitting && objection) this.setting.notify([notResumed(objection, place)]);
    return fitting;
  }

  /** Runs one attempt at the job, up to where its outputs have taken their places. */
  async during<T>(attempt: () => Promise<T>): Promise<T> {
    const { place, sharing } = this.setting;
    try {
      const outcome = await attempt();
      const { course } = this;
      if (course?.keep) discard(course.keep);
      if (course && place !== undefined)
        for (const journal of journalsOf(place)) if (!journal.isInUse) discard(journal);
      if (course) sharing?.onFinished?.({ units: course.work.units, notes: course.notes });
      return outcome;
    } catch (error) {
      const folder = this.course?.keep?.folder;
      if (folder !== undefined && place !== undefined) this.leave(folder, place, toFailure(error).code);
      throw error;
    } finally {
      this.course = undefined;
    }
  }

  private leave(folder: string, place: string, cause: string): void {
    const { keeping, notify } = this.setting;
    const isUnwanted = cause === 'cancelled' && keeping?.endsAtCancel;
    if (isUnwanted || this.frames.kept === 0 || !existsSync(join(folder, journalName))) return discard({ folder });
    ifPossible(() => renameSync(folder, ownerlessPath(targetOf(place))));
    this.isSecondAttempt = true;
    const text = `${this.frames.kept} of ${this.frames.all} frames are done, and kept in ${dirname(folder)}. The same job can carry on from there.`;
    if (cause !== 'device-unusable') notify([note('resumable', text, { setting: 'resume' })]);
  }
}
