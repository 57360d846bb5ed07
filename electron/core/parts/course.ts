// A job's frames, taken in parts. A short job has one part, and nothing is kept of it.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Entry } from '../base/files/journal.ts';
import type { Hdf5Contents } from '../base/native/file-types.ts';
import type { Control } from '../base/native/run-native.ts';
import type { Prepared } from '../correct/prepared.ts';
import { Pace, type Effort } from './pace.ts';

/** Work that can be cut between its units, which are frames or patterns. */
export interface Divisible extends Effort {
  prepared: Prepared;
  /** How many frames the units before this one hold. */
  framesBefore(unit: number): number;
  /** The start of a range of the series' frames that has this unit first. */
  startOf(unit: number): number;
  /** Moves the end of a part on to where one may end. */
  endOfPart?(unit: number): number;
  /** The name of what needs all the frames at once. */
  indivisible?: string;
  /** Present if it writes a file for each unit: what each of those says of the whole job. */
  heading?: unknown;
  /** What was worked out from all the frames, and other processes need for theirs. */
  shared?: unknown;
}

/** For work whose units are these frames. */
export const frameByFrame = (indices: number[]): Pick<Divisible, 'units' | 'framesBefore' | 'startOf'> => ({
  units: indices.length,
  framesBefore: (unit) => unit,
  startOf: (unit) => indices[unit] ?? 0,
});

/** The output of a job on some of the frames, in another process. */
export interface MadePart {
  file: string;
  units: number;
  notes: unknown[];
  /** In place of that file, those that its units have each, in order. */
  files?: string[];
  /** The whole job's output is to lead to this file, and not to copy it. */
  isVirtual?: boolean;
}

/** Where finished parts outlast the process. */
export interface Keep {
  folder: string;
  /** Those of an earlier run. */
  entries: Entry[];
  add(entry: Entry): Promise<void>;
}

/** Units `start` to `end - 1`. Its progress counts its own frames. */
export interface Span extends Control {
  start: number;
  end: number;
}

/** `note` is what the job's answer needs of the part. `files` are those of the keep that it wrote. */
export type FinishedPart<Note> = Pick<Entry, 'supersedes'> & { note: Note; files?: string[] };

export class Course<Note> {
  /** The units that an earlier run finished. */
  readonly done: number;
  readonly notes: Note[];

  constructor(
    readonly work: Divisible,
    readonly keep?: Keep,
    readonly madeElsewhere?: MadePart[],
  ) {
    this.done = keep?.entries.at(-1)?.units ?? 0;
    const notes = madeElsewhere?.flatMap((part) => part.notes) ?? keep?.entries.map(({ note }) => note) ?? [];
    this.notes = notes as Note[];
  }

  /** Undefined where nothing is kept. */
  placeOf(name: string): string | undefined {
    return this.keep && join(this.keep.folder, name);
  }

  /** Does what is left, and gives the notes of all parts. One part goes to the disk while the next is computed. */
  async run({ signal, onProgress }: Control, part: (span: Span) => Promise<FinishedPart<Note>>): Promise<Note[]> {
    const { work, keep } = this;
    const pace = new Pace(work);
    const total = work.framesBefore(work.units);
    let keeping: Promise<void> | undefined;
    try {
      for (let start = this.done, end: number; start < work.units; start = end) {
        end = keep ? pace.endOfPartFrom(start) : work.units;
        if (end < work.units) end = work.endOfPart?.(end) ?? end;
        const before = work.framesBefore(start);
        const report = (done: number): void => {
          pace.noteProgress(done);
          onProgress?.(before + done, total);
        };
        const { note, files = [], supersedes } = await part({ start, end, signal, onProgress: report });
        this.notes.push(note);
        pace.noteEnd(end - start, work.framesBefore(end) - before);
        await keeping;
        if (!keep || end === work.units) break;
        const lengths = Object.fromEntries(files.map((name) => [name, statSync(join(keep.folder, name)).size]));
        keeping = keep.add({ units: end, frames: work.framesBefore(end), files: lengths, supersedes, note });
        // Its failure is thrown where it is awaited. The next part will remove the files that this one supersedes.
        keeping.catch(() => undefined);
        if (supersedes) await keeping;
      }
    } finally {
      await keeping?.catch(() => undefined);
    }
    return this.notes;
  }
}

/** What a job asks before it takes its frames. */
export interface Parts {
  begin<Note>(work: Divisible): Course<Note>;
  /** An output of some of the series' frames, with what a merge needs to know of it. */
  recorded(prepared: Prepared, contents: Hdf5Contents): Hdf5Contents;
}

export const inOneGo: Parts = { begin: (work) => new Course(work), recorded: (_, contents) => contents };
