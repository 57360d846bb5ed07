// How long a part is. That changes no result, so a rough guess will do until a part has been timed.

export interface Effort {
  units: number;
  /** A guess, for all of them. */
  seconds: number;
  /** What keeping a part takes, if that is more than flushing what was written anyway. */
  secondsToKeep?: number;
}

const partSeconds = { least: 2, most: 60 };
/** A part lasts this many times as long as starting and keeping it take. */
const worthwhile = 50;
/** A rest of less than half a part goes with the part before it. */
const longestLastPart = 1.5;

/** Fixes the units in a part, so that a test can end a job at a known place. */
const fixedUnits = (): number => Math.floor(Number(process.env.FIDUCIAL_PART_FRAMES)) || 0;

export class Pace {
  private secondsEach: number;
  private seconds = { all: 0, toStart: 0 };
  private began = 0;
  private firstReport?: { frames: number; seconds: number };

  constructor(private readonly effort: Effort) {
    this.secondsEach = effort.seconds / effort.units;
  }

  /** Parts grow with the time that has passed, so that a kill loses about an eighth of it. */
  endOfPartFrom(start: number): number {
    const { units, secondsToKeep = 0 } = this.effort;
    const { all, toStart } = this.seconds;
    const wanted = Math.min(partSeconds.most, Math.max(partSeconds.least, all / 8, worthwhile * toStart));
    const length =
      fixedUnits() > 0 ? fixedUnits() : Math.ceil(Math.max(wanted, worthwhile * secondsToKeep) / this.secondsEach);
    [this.began, this.firstReport] = [performance.now(), undefined];
    return units - start <= longestLastPart * length ? units : start + length;
  }

  noteProgress(frames: number): void {
    this.firstReport ??= { frames, seconds: this.sinceStart() };
  }

  /** Getting going took what the first frames needed beyond the pace of the others. */
  noteEnd(units: number, frames: number): void {
    const [seconds, first] = [this.sinceStart(), this.firstReport];
    const steady = first && first.frames < frames && (seconds - first.seconds) / (frames - first.frames);
    this.seconds = { all: this.seconds.all + seconds, toStart: steady ? first.seconds - steady * first.frames : 0 };
    this.secondsEach = seconds / units;
  }

  private sinceStart(): number {
    return (performance.now() - this.began) / 1000;
  }
}

export const isLong = (effort: Effort): boolean => new Pace(effort).endOfPartFrom(0) < effort.units;
