import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FiducialError } from '../../contract/errors.ts';
import { formatsWith, receiverNames, type ExportSettings, type Loss } from '../../contract/exports.ts';
import type { Geometry } from '../../contract/recipe.ts';
import type { Output } from '../files/publish.ts';
import type { Calibration } from './calibration.ts';
import { upsideDown } from './plain-geometry.ts';

/** Below this, a difference in pixels is rounding. */
const negligible = 1e-4;

/** An export before anything is written: its files by role, and what the user should know first. */
export class Draft {
  readonly outputs: Record<string, Output> = {};
  readonly lost: Loss[] = [];
  readonly warnings: string[] = [];

  constructor(
    readonly calibration: Calibration,
    readonly settings: ExportSettings,
    readonly directory: string,
  ) {}

  /** For a comment in the files. It holds no text of the user's, which could end the comment. */
  get credit(): string {
    return `Written by Fiducial${this.calibration.simulated ? ' for simulated data' : ''}`;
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
    return this.settings.mirror === true && formatsWith.mirror.includes(this.settings.format);
  }

  requireGeometry(): Geometry {
    const { geometry, shape } = this.calibration;
    if (geometry) return this.isMirrored ? upsideDown(geometry, shape) : geometry;
    throw new FiducialError('bad-option', `${this.receiver} needs a geometry. Calibrate, or import a PONI file.`);
  }
}
