import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FiducialError } from '../../model/errors.ts';
import { forWorkOn } from '../../model/conflicts.ts';
import { receiverNames, type ExportSettings, type Loss } from '../../model/exports.ts';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { withoutMotions } from '../../model/geometry/motions.ts';
import { noticesOf, warning, type Notice } from '../../model/notice.ts';
import { basisOf } from '../../model/results/basis.ts';
import { resultsInUse, standingNotices } from '../../model/results/standing.ts';
import { listed } from '../../model/text/words.ts';
import { noticeComments } from '../base/files/comments.ts';
import type { Output } from '../base/files/publish.ts';
import { orientationNotices } from '../instrument/placement/geometry-notices.ts';
import type { Exportable } from './exportable.ts';
import { isMirrored, mirrorImageOf } from './hand.ts';

/** Below this, a difference in pixels is rounding. */
export const negligible = 1e-4;

/** An export before anything is written: its files by role, and what the user should know first. */
export class PlannedExport {
  readonly outputs: Record<string, Output> = {};
  readonly lost: Loss[] = [];
  readonly notices: Notice[] = [];

  constructor(
    readonly content: Exportable,
    readonly settings: ExportSettings,
    readonly directory: string,
  ) {}

  /** For a comment in the files. It holds no text of the user's, which could end the comment. */
  get credit(): string {
    return `Written by Fiducial${this.content.simulated ? ' for simulated data' : ''}`;
  }

  /** The standing of the results that go into it, and what is doubtful about the recipe. */
  get caveats(): Notice[] {
    const { recipe, results = [], geometry: written } = this.content;
    // Only these two hold a dark or a flat, and none holds the frames.
    const relies = {
      values: ['pyfai', 'nxmx'].includes(this.settings.format),
      geometry: this.settings.format !== 'jungfrau',
      likeness: false,
    };
    const ofRecipe = (this.content.notices ?? []).filter(
      ({ code }) =>
        !['raw-words', 'already-applied', 'frames-mixed', 'position-unknown', 'position-differs'].includes(code),
    );
    const notices = noticesOf(forWorkOn(relies, ofRecipe), written && orientationNotices(written));
    if (!recipe) return notices;
    const geometry = this.settings.format === 'jungfrau' ? null : recipe.geometry;
    const read = { ...basisOf('correct', recipe), geometry };
    const pedestals = this.settings.format === 'jungfrau' ? results.filter(({ job }) => job === 'pedestals') : [];
    return noticesOf(
      standingNotices([...resultsInUse({ recipe, results }, read), ...pedestals], recipe, 'conflict'),
      notices,
    );
  }

  /** The caveats, for a file whose comments start with `marker`. */
  comments(marker: string): string[] {
    return noticeComments(this.caveats, marker);
  }

  get receiver(): string {
    return receiverNames[this.settings.format];
  }

  pathOf(name: string): string {
    return join(this.directory, name);
  }

  add(role: string, name: string, write: Output['write']): void {
    this.outputs[role] = { path: this.pathOf(name), write };
  }

  /** The lines are made only if the file is written. */
  addText(role: string, name: string, lines: () => string[]): void {
    this.add(role, name, (file) => writeFile(file, `${lines().join('\n')}\n`));
  }

  /** Something that is left out and moves no pixel. */
  omit(what: string): void {
    this.lost.push({ what, maxErrorPixels: 0 });
  }

  /** Something that is left out, if that moves any pixel. */
  lose(what: string, maxErrorPixels: number): void {
    if (maxErrorPixels > negligible) this.lost.push({ what, maxErrorPixels });
  }

  get isMirrored(): boolean {
    return isMirrored(this.content, this.settings);
  }

  /** As the receiver is to have it, with the right hand. */
  requireMovingGeometry(): Geometry {
    const { geometry, shape } = this.content;
    if (!geometry) {
      throw new FiducialError('bad-option', `${this.receiver} needs a geometry. Calibrate, or import a PONI file.`);
    }
    return this.isMirrored ? mirrorImageOf(geometry, shape, this.settings) : geometry;
  }

  /** For a file in which the detector stands still, although each frame's own value moves it. */
  warnOfOpenPositions({ pose }: Geometry, file: string): void {
    const open = new Set(
      pose.motions.flatMap(({ value, position, zero = 0 }) => (position === null ? `${value} at ${zero}` : [])),
    );
    if (open.size === 0) return;
    const text = `The detector moves with the frames, but ${file} has it with ${listed([...open])}. Give a position for any other.`;
    this.notices.push(warning('export-incomplete', text, { setting: 'position' }));
  }

  /** The same for a receiver that knows no arms and stages: with those where they stand. */
  requireGeometry(): Geometry {
    const geometry = this.requireMovingGeometry();
    for (const { kind, value, position, zero = 0 } of geometry.pose.motions) {
      const what = `the motion of the ${kind}: the detector is written where it stands with ${value} at ${position ?? zero}`;
      if (!this.lost.some((loss) => loss.what === what)) this.omit(what);
    }
    this.warnOfOpenPositions(geometry, 'this export');
    const still = withoutMotions(this.content.geometry ?? geometry);
    return this.isMirrored ? mirrorImageOf(still, this.content.shape, this.settings) : still;
  }

  warnOfNoWavelength(): void {
    if (this.content.geometry?.beam.wavelength !== null) return;
    const text = `The geometry has no wavelength, which ${this.receiver} needs. Add it there.`;
    this.notices.push(warning('export-incomplete', text));
  }
}
