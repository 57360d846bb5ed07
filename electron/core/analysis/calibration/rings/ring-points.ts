import { anglesOf, linesOf } from '../../../../model/calibrants/calibrants.ts';
import type { Geometry } from '../../../../model/geometry/geometry.ts';
import type { Poni } from '../../../../model/geometry/poni.ts';
import type { Point } from '../../../../model/recipe.ts';
import type { Calibrant } from '../../../../model/recipe/calibrant.ts';
import type { CalibrationSettings } from '../../../../model/recipe/geometry.ts';
import type { Distortion, Placement } from '../../../base/native/geometry.ts';
import { clamp, groupsOf, leastBy, middleOf, norm, sumOf } from '../../../base/numbers.ts';
import { placementOf, placementOfPoni } from '../../../instrument/placement/placement.ts';
import { leanOf } from './lean.ts';
import { splitOfLines } from './pairs.ts';
import {
  hasRoom,
  probeAt,
  readProbes,
  showsRing,
  stationsOn,
  type Probe,
  type Reading,
  type RingImage,
  type Station,
} from './probes.ts';

/** Where a ring's crest was measured, to `error` pixels. */
export interface RingPoint
  extends Point, Pick<Station, 'line' | 'azimuth' | 'bearing' | 'normalRow' | 'normalColumn' | 'gradient'> {
  spacing: number;
  error: number;
  /** The ring's σ there, in pixels. */
  width: number;
  /** How far the peak was moved inwards, for the slope that it stands on. */
  lean: number;
  /** How far outside the point the peak's centre of gravity lies. */
  skew: number;
}

/** What earlier readings showed of a line. */
interface Look {
  line: number;
  width: number;
  /** The length of ring that gives a clear peak. */
  length: number;
}

export type Exclusions = Pick<CalibrationSettings, 'removed' | 'excludedLines'>;

/** For small panels, and for the short arcs of a scan. */
export interface Narrow {
  /** Of the usual number of points, where many images share a fit. */
  share: number;
  /** The shortest side of any panel, in pixels. */
  side: number;
}

const trialWidths = [0.8, 2, 5, 12];
const pointsWanted = { coarse: 700, fine: 4000 };
const clearSignificance = 15;
/** In σ. Closer lines merge into one bump. */
const leastGap = 3;
/** The logarithm of the factor by which a ring's height usually changes from one stretch to the next. */
const leastPatchiness = 0.25;

function pointFrom({ station, offset, error, width, skew }: Reading, spacing: number, lean: number): RingPoint {
  const { line, azimuth, bearing, normalRow, normalColumn, gradient } = station;
  const [row, column] = [station.row + (offset - lean) * normalRow, station.column + (offset - lean) * normalColumn];
  return { row, column, line, azimuth, bearing, normalRow, normalColumn, gradient, spacing, error, width, lean, skew };
}

/** Drops the lines that show only here and there, and the peaks that are unlike the rest of their ring. */
function believable(readings: Reading[]): Reading[] {
  return groupsOf(readings, ({ station }) => station.line).flatMap((ring) => {
    const found = ring.filter(showsRing);
    const width = middleOf(found, (reading) => reading.width);
    const alike = found.filter((reading) => reading.width < 2.2 * width + 0.3 && reading.width > 0.35 * width);
    return alike.length >= Math.max(clamp(0.6 * ring.length, 4, 6), 0.08 * ring.length) ? alike : [];
  });
}

/**
 * How far across its ring a grain may lie, as a σ in pixels. It is 0 for rings that are even. The readings themselves
 * show too little of it, since the grains that lie further off were not looked for.
 */
function grainScatterOf(readings: Reading[]): number {
  const pairs = readings.flatMap((reading, index) => {
    const last = readings[index - 1];
    return last?.station.line === reading.station.line ? [[last, reading] as const] : [];
  });
  const patchiness = middleOf(pairs, ([a, b]) => Math.abs(Math.log(a.height / b.height)));
  if (!(patchiness > leastPatchiness)) return 0;
  const scatter = middleOf(pairs, ([a, b]) => Math.abs(a.offset - b.offset));
  return Math.max(
    1.5 * scatter,
    middleOf(readings, ({ width }) => width),
  );
}

/** Measures one image's rings near their predicted places, and learns their widths and strengths as it goes. */
export class RingFinder {
  private looks: Look[] = [];
  /** In the last pass: the share of the places that showed their ring, among the rings that showed at all. */
  coverage = 0;
  /** The strain between the parts of every line, as the first fine pass showed it. */
  split?: number;
  private grainScatter = 0;

  constructor(
    readonly ringImage: RingImage,
    private readonly calibrant: Calibrant,
    private readonly exclusions: Exclusions,
    /** The rings' σ in pixels, if it is known. That of a grainy ring is more than that of its spots. */
    private readonly knownWidth?: number,
    private readonly narrow?: Narrow,
  ) {}

  /** The same, with another distortion. */
  through(distortion: Distortion): RingFinder {
    const finder = new RingFinder({ ...this.ringImage, distortion }, this.calibrant, this.exclusions, this.knownWidth);
    finder.looks = this.looks;
    finder.grainScatter = this.grainScatter;
    finder.split = this.split;
    return finder;
  }

  private async survey(placement: Placement, angles: number[], stations: Station[]): Promise<Look[]> {
    const inner = groupsOf(stations, ({ line }) => line)
      .slice(0, 10)
      .flat();
    const few = inner.filter((_, index) => index % Math.ceil(inner.length / 100) === 0);
    let best: Reading[] = [];
    for (const width of this.knownWidth ? [this.knownWidth] : trialWidths) {
      const probes = few.map((station) => probeAt(station, angles, width, 2)).filter((probe) => hasRoom(probe, 2));
      const found = (await readProbes(this.ringImage, placement, angles, probes)).filter(showsRing);
      if (found.length > 1.1 * best.length) best = found;
      if (best.length > 0.8 * few.length) break;
    }
    return [{ line: 0, width: middleOf(best, ({ width }) => width) || (this.knownWidth ?? 1), length: Infinity }];
  }

  private lookOf(line: number): Look {
    return leastBy(this.looks, (look) => Math.abs(look.line - line)) ?? { line, width: 1, length: Infinity };
  }

  private probesAt(stations: Station[], angles: number[], slack: number): Probe[] {
    const probes = groupsOf(stations, ({ line }) => line).flatMap((ring) => {
      const { width } = this.lookOf(ring[0].line);
      // A look no wider than a grain would find only the grains that agree with the geometry.
      const grains = 3 * Math.max(0, (this.knownWidth ?? 0) - 1.3 * width, this.grainScatter);
      return ring.map((station) => probeAt(station, angles, width, slack + grains));
    });
    return probes.filter((probe) => hasRoom(probe, leastGap));
  }

  /** The 2θ of the lines that cross the detector. */
  anglesOn(geometry: Poni): number[] {
    const placement = placementOfPoni(geometry, this.ringImage.shape, this.ringImage.distortion);
    return anglesOf(this.calibrant, geometry.wavelength ?? NaN).filter(
      (angle) => stationsOn(placement, this.ringImage.turn, angle, 0, 200).length > 0,
    );
  }

  /** A coarse pass looks further from the prediction, and only up to the angle `reach`. */
  async find(geometry: Poni | Geometry, pass: 'coarse' | 'fine', reach = Math.PI): Promise<RingPoint[]> {
    const { ringImage, calibrant, exclusions } = this;
    const { shape, distortion } = ringImage;
    const [placement, { wavelength }] =
      'pose' in geometry
        ? [placementOf(geometry, shape, distortion), geometry.beam]
        : [placementOfPoni(geometry, shape, distortion), geometry];
    const angles = anglesOf(calibrant, wavelength ?? NaN);
    const wanted = angles
      .map((angle, line) => ({ angle, line }))
      .filter(({ angle, line }) => angle < reach && !exclusions.excludedLines.includes(line));
    const sparse = wanted
      .map(({ angle, line }) => ({
        angle,
        line,
        stations: stationsOn(
          placement,
          this.ringImage.turn,
          angle,
          line,
          clamp((this.narrow?.side ?? 300) / 3, 8, 100),
        ),
      }))
      .filter(({ stations }) => stations.length > 0);
    const sparseStations = sparse.flatMap(({ stations }) => stations);
    if (this.looks.length === 0) this.looks = await this.survey(placement, angles, sparseStations);

    const usable = this.probesAt(sparseStations, angles, 0).map(({ station }) => station);
    const usableLines = new Set(usable.map(({ line }) => line));
    const shortest = sumOf(usable, ({ length }) => length) / ((this.narrow?.share ?? 1) * pointsWanted[pass]);
    const readAlong = (longest: number, lines = usableLines): Promise<Reading[]> => {
      const stations = sparse
        .filter(({ line }) => lines.has(line))
        .flatMap(({ angle, line }) => {
          const look = this.lookOf(line);
          // A pattern sums the grains by their brightness, and so does a long stretch.
          const clear = look.line === line && !(this.narrow && this.grainScatter > 0) ? look.length : 100;
          const needed = Math.min(longest, pass === 'coarse' ? 32 : clear);
          return stationsOn(placement, this.ringImage.turn, angle, line, Math.max(shortest, needed, 8, 3 * look.width));
        });
      return readProbes(ringImage, placement, angles, this.probesAt(stations, angles, pass === 'coarse' ? 2 : 0));
    };
    let read = await readAlong(Infinity);
    // The arcs on a narrow strip hold too few long stretches to be believed. Short ones also find rings that merely
    // cross the prediction, so they are tried only where the search has seen the rings.
    if (this.knownWidth !== undefined && believable(read).length === 0) read = await readAlong(0);
    if (this.narrow) {
      const seen = new Set(believable(read).map(({ station }) => station.line));
      const unseen = new Set([...usableLines].filter((line) => !seen.has(line)));
      read = [...read.filter(({ station }) => seen.has(station.line)), ...(await readAlong(0, unseen))];
    }
    const readings = believable(read);
    if (pass === 'fine' && !this.narrow) this.split ??= await splitOfLines({ ringImage, placement, angles }, readings);
    const shown = new Set(readings.map(({ station }) => station.line));
    this.coverage = readings.length / read.filter(({ station }) => shown.has(station.line)).length;
    const looks = groupsOf(readings, ({ station }) => station.line).map((ring) => ({
      line: ring[0].station.line,
      width: middleOf(ring, ({ width }) => width),
      length: clamp(
        middleOf(ring, ({ station, significance }) => station.length * (clearSignificance / significance) ** 2),
        0,
        150,
      ),
    }));
    if (looks.length > 0) this.looks = looks;
    this.grainScatter = grainScatterOf(readings);

    const lines = linesOf(calibrant);
    return readings
      .map((reading) =>
        pointFrom(reading, lines[reading.station.line]?.spacing ?? NaN, leanOf(reading, placement, ringImage)),
      )
      .filter(({ row, column }) =>
        exclusions.removed.every((disc) => norm(row - disc.row, column - disc.column) > disc.radius),
      );
  }
}
