// What is kept of patterns that come a few at a time: their gaps, and a waterfall of bounded size.
import type { Waterfall } from '../../../contract/calls/integration.ts';
import type { IntegrationResult } from '../../base/native/integration.ts';
import { binCountsOf, BinState, gapsOfPart, type PartGaps } from './division.ts';
import type { Group } from './groups.ts';
import { gapNotices, waterfallRowsFor, type Patterns } from './integrate.ts';
import { cellsOf, type Matrix } from './matrix.ts';

export class PatternTally {
  private readonly states: Uint8Array;
  private readonly totals = { frames: 0, patterns: 0, emptyFrames: 0, saturatedFrames: 0 };
  /** For each bin of each row: the intensities times their counts, and the counts. */
  private rows: Float64Array[] = [];

  constructor(
    private readonly matrix: Matrix,
    private readonly firstFrame: number,
    private framesPerRow: number,
  ) {
    this.states = new Uint8Array(cellsOf(matrix));
  }

  add(groups: Group[], { intensity, count, saturated, emptyFrames, saturatedFrames }: Patterns): void {
    const [{ states }, cells, { bins }] = [this, cellsOf(this.matrix), this.matrix];
    groups.forEach((group, pattern) => {
      const row = this.rowOf(group[0]);
      for (let cell = 0, at = pattern * cells; cell < cells; cell++, at++) {
        const [value = NaN, weight = 0, place] = [intensity[at], count[at], 2 * (cell % bins)];
        if (Number.isNaN(value)) {
          if (saturated[at]) states[cell] = (states[cell] ?? 0) | BinState.saturated;
          continue;
        }
        states[cell] = (states[cell] ?? 0) | BinState.filled;
        row[place] = (row[place] ?? 0) + value * weight;
        row[place + 1] = (row[place + 1] ?? 0) + weight;
      }
      this.totals.frames += group.length;
    });
    this.totals.patterns += groups.length;
    this.totals.emptyFrames += emptyFrames;
    this.totals.saturatedFrames += saturatedFrames;
  }

  /** Where the rows would become too many, each two are made one. */
  private rowOf(frame: number): Float64Array {
    const indexOf = (): number => Math.floor((frame - this.firstFrame) / this.framesPerRow);
    while (indexOf() >= waterfallRowsFor(this.matrix)) {
      const { rows } = this;
      this.rows = rows.flatMap((row, at) => (at % 2 ? [] : [row.map((sum, i) => sum + (rows[at + 1]?.[i] ?? 0))]));
      this.framesPerRow *= 2;
    }
    while (this.rows.length <= indexOf()) this.rows.push(new Float64Array(2 * this.matrix.bins));
    return this.rows[indexOf()] ?? new Float64Array();
  }

  get gaps(): IntegrationResult {
    const { emptyFrames, saturatedFrames } = this.totals;
    return { emptyFrames, saturatedFrames, ...binCountsOf(this.states) };
  }

  /** The gaps so far, whose frames are then counted anew. */
  takePart(): PartGaps {
    const part = gapsOfPart(this.totals, this.states);
    Object.assign(this.totals, { emptyFrames: 0, saturatedFrames: 0 });
    return part;
  }

  waterfall(missingFrames: number): Waterfall {
    const { matrix, rows, firstFrame, framesPerRow } = this;
    const { frames, patterns } = this.totals;
    const intensity = new Float32Array(rows.length * matrix.bins);
    rows.forEach((row, at) => {
      for (let bin = 0; bin < matrix.bins; bin++)
        intensity[at * matrix.bins + bin] = (row[2 * bin] ?? 0) / (row[2 * bin + 1] ?? 0);
    });
    const notices = gapNotices(this.gaps, patterns, missingFrames);
    return { range: matrix.range, firstFrame, framesPerRow, intensity, frames, patterns, notices };
  }
}
