import type { Geometry, Point } from '../../contract/recipe.ts';
import type { Calibration } from '../../contract/recipe/geometry.ts';
import { anglesOf, linesOf } from '../../contract/calibrants.ts';
import type { Calibrant } from '../../contract/recipe/calibrant.ts';
import { placementOf } from '../geometry/placement.ts';
import type { Placement } from '../native/geometry.ts';
import { clamp, groupsOf, leastBy, medianOf, norm, sumOf } from './numbers.ts';
import {
  hasRoom,
  probeAt,
  readProbes,
  showsRing,
  stationsOn,
  type Probe,
  type Reading,
  type Scene,
  type Station,
} from './probes.ts';

/** Where a ring's crest was measured, to `error` pixels. */
export interface RingPoint
  extends Point, Pick<Station, 'line' | 'azimuth' | 'normalRow' | 'normalColumn' | 'gradient'> {
  spacing: number;
  error: number;
  /** The ring's σ there, in pixels. */
  width: number;
}

/** What earlier readings showed of a line. */
interface Look {
  line: number;
  width: number;
  /** The length of ring that gives a clear peak. */
  length: number;
}

export type Exclusions = Pick<Calibration, 'removed' | 'excludedLines'>;

const trialWidths = [0.8, 2, 5, 12];
const pointsWanted = { coarse: 700, fine: 4000 };
const clearSignificance = 15;
/** In σ. Closer lines merge into one bump. */
const leastGap = 3;

function pointFrom({ station, offset, error, width }: Reading, spacing: number): RingPoint {
  const { line, azimuth, normalRow, normalColumn, gradient } = station;
  const [row, column] = [station.row + offset * normalRow, station.column + offset * normalColumn];
  return { row, column, line, azimuth, normalRow, normalColumn, gradient, spacing, error, width };
}

/** Drops the lines that show only here and there, and the peaks that are unlike the rest of their ring. */
function believable(readings: Reading[]): Reading[] {
  return groupsOf(readings, ({ station }) => station.line).flatMap((ring) => {
    const found = ring.filter(showsRing);
    const width = medianOf(found, (reading) => reading.width);
    const alike = found.filter((reading) => reading.width < 2.2 * width + 0.3 && reading.width > 0.35 * width);
    return alike.length >= Math.max(clamp(0.6 * ring.length, 4, 6), 0.08 * ring.length) ? alike : [];
  });
}

/** Measures one image's rings near their predicted places, and learns their widths and strengths as it goes. */
export class RingFinder {
  private looks: Look[] = [];

  constructor(
    readonly scene: Scene,
    private readonly calibrant: Calibrant,
    private readonly exclusions: Exclusions,
  ) {}

  private async survey(placement: Placement, angles: number[], stations: Station[]): Promise<Look[]> {
    const inner = groupsOf(stations, ({ line }) => line)
      .slice(0, 10)
      .flat();
    const few = inner.filter((_, index) => index % Math.ceil(inner.length / 100) === 0);
    let best: Reading[] = [];
    for (const width of trialWidths) {
      const probes = few.map((station) => probeAt(station, angles, width, 2)).filter((probe) => hasRoom(probe, 2));
      const found = (await readProbes(this.scene, placement, angles, probes)).filter(showsRing);
      if (found.length > 1.1 * best.length) best = found;
      if (best.length > 0.8 * few.length) break;
    }
    return [{ line: 0, width: medianOf(best, ({ width }) => width) || 1, length: Infinity }];
  }

  private lookOf(line: number): Look {
    return leastBy(this.looks, (look) => Math.abs(look.line - line)) ?? { line, width: 1, length: Infinity };
  }

  private probesAt(stations: Station[], angles: number[], slack: number): Probe[] {
    const probes = groupsOf(stations, ({ line }) => line).flatMap((ring) => {
      const { width } = this.lookOf(ring[0].line);
      return ring.map((station) => probeAt(station, angles, width, slack));
    });
    return probes.filter((probe) => hasRoom(probe, leastGap));
  }

  /** The 2θ of the lines that cross the detector. */
  anglesOn(geometry: Geometry): number[] {
    const placement = placementOf(geometry, this.scene.shape, this.scene.distortion);
    return anglesOf(this.calibrant, geometry.wavelength ?? NaN).filter(
      (angle) => stationsOn(placement, angle, 0, 200).length > 0,
    );
  }

  /** A coarse pass looks further from the prediction, and only up to the angle `reach`. */
  async find(geometry: Geometry, pass: 'coarse' | 'fine', reach = Math.PI): Promise<RingPoint[]> {
    const { scene, calibrant, exclusions } = this;
    const placement = placementOf(geometry, scene.shape, scene.distortion);
    const angles = anglesOf(calibrant, geometry.wavelength ?? NaN);
    const wanted = angles
      .map((angle, line) => ({ angle, line }))
      .filter(({ angle, line }) => angle < reach && !exclusions.excludedLines.includes(line));
    const sparse = wanted
      .map(({ angle, line }) => ({ angle, line, stations: stationsOn(placement, angle, line, 100) }))
      .filter(({ stations }) => stations.length > 0);
    const sparseStations = sparse.flatMap(({ stations }) => stations);
    if (this.looks.length === 0) this.looks = await this.survey(placement, angles, sparseStations);

    const usable = this.probesAt(sparseStations, angles, 0).map(({ station }) => station);
    const usableLines = new Set(usable.map(({ line }) => line));
    const shortest = sumOf(usable, ({ length }) => length) / pointsWanted[pass];
    const stations = sparse
      .filter(({ line }) => usableLines.has(line))
      .flatMap(({ angle, line }) => {
        const look = this.lookOf(line);
        const needed = pass === 'coarse' ? 32 : look.line === line ? look.length : 100;
        return stationsOn(placement, angle, line, Math.max(shortest, needed, 8, 3 * look.width));
      });
    const probes = this.probesAt(stations, angles, pass === 'coarse' ? 2 : 0);
    const readings = believable(await readProbes(scene, placement, angles, probes));
    const looks = groupsOf(readings, ({ station }) => station.line).map((ring) => ({
      line: ring[0].station.line,
      width: medianOf(ring, ({ width }) => width),
      length: clamp(
        medianOf(ring, ({ station, significance }) => station.length * (clearSignificance / significance) ** 2),
        0,
        150,
      ),
    }));
    if (looks.length > 0) this.looks = looks;

    const lines = linesOf(calibrant);
    return readings
      .map((reading) => pointFrom(reading, lines[reading.station.line]?.spacing ?? NaN))
      .filter(({ row, column }) =>
        exclusions.removed.every((disc) => norm(row - disc.row, column - disc.column) > disc.radius),
      );
  }
}
