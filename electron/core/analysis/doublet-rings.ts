// Calibrating with a tube's Kα doublet. Whether a ring is one or two depends on its width, which a first fit at the
// mean wavelength shows. The second fit takes the lines as the image has them.
import { doubletAt, type Anode } from '../../model/calibrants/anodes.ts';
import { linesOf, showsEveryLine, twoThetaOfLine } from '../../model/calibrants/calibrants.ts';
import { knownCalibrant } from '../../model/calibrants/catalogue.ts';
import { doubletLines, type DoubletLine } from '../../model/calibrants/doublet.ts';
import { FiducialError } from '../../model/errors.ts';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { drivingValues } from '../../model/geometry/motions.ts';
import { note, type Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { Calibrant, CalibrantName } from '../../model/recipe/calibrant.ts';
import type { Ring } from '../../model/summaries/fit.ts';
import type { RingEvidence } from '../../model/summaries/ring-evidence.ts';
import type { Context } from '../base/context.ts';
import { groupsOf, leastBy, middleOf } from '../base/numbers.ts';
import type { Preparer } from '../correct/preparer.ts';
import { calibrate, type Calibrated } from './calibrate.ts';
import { imageToMeasure, measureRings, type Measured } from './measure-rings.ts';
import type { RingImageCache } from './calibration/ring-image.ts';
import type { RingImage } from './calibration/rings/probes.ts';
import { RingFinder } from './calibration/rings/ring-points.ts';

/** A recipe whose calibrant is the doublet's lines, and the way back to the calibrant's own. */
class Doublet {
  private constructor(
    private readonly calibrant: Calibrant,
    private readonly lines: DoubletLine[],
  ) {}

  static async seenIn(image: RingImage, geometry: Geometry, calibrant: Calibrant, anode: Anode): Promise<Doublet> {
    const finder = new RingFinder(image, calibrant, { removed: [], excludedLines: [] });
    await finder.find(geometry, 'coarse');
    const rings = groupsOf(await finder.find(geometry, 'fine'), ({ line }) => line).map((ring) => ({
      twoTheta: twoThetaOfLine(ring[0].spacing, anode.mean),
      width: middleOf(ring, ({ width, gradient }) => width * gradient),
    }));
    const widthAt = (twoTheta: number): number =>
      leastBy(rings, (ring) => Math.abs(ring.twoTheta - twoTheta))?.width ?? Infinity;
    return new Doublet(calibrant, doubletLines(calibrant, anode, widthAt));
  }

  /** Kα2 is fitted as its partner's neighbour but gives no points, so each line keeps one ring and its number. */
  in(recipe: Recipe): Recipe {
    const { calibration } = recipe;
    const { name, cellUncertainty } = this.calibrant;
    const lines = this.lines.map(({ spacing, label }) => ({ spacing, label }));
    const calibrant: Calibrant = {
      kind: 'list',
      name,
      lines,
      cellUncertainty,
      isRegular: showsEveryLine(this.calibrant),
    };
    const picks = calibration.picks.map((pick) => {
      const index = this.lines.findIndex(({ line }) => line === pick.line);
      return { ...pick, line: index < 0 ? lines.length : index };
    });
    const excludedLines = this.lines.flatMap(({ line, part }, index) =>
      part === 'alpha2' || calibration.excludedLines.includes(line) ? index : [],
    );
    return { ...recipe, calibration: { ...calibration, calibrant, picks, excludedLines } };
  }

  renumbered<Item extends { line: number }>(items: Item[]): Item[] {
    return items.flatMap((item) => {
      const { line = 0, part } = this.lines[item.line] ?? {};
      return part === 'alpha2' ? [] : { ...item, line };
    });
  }

  ownRings(rings: Ring[]): Ring[] {
    const own = linesOf(this.calibrant);
    return this.renumbered(rings).map((ring) => ({ ...ring, spacing: own[ring.line]?.spacing ?? ring.spacing }));
  }

  noticeOf(rings: Ring[], { element, mean }: Anode): Notice {
    const apart = rings.filter(({ line }) => this.lines[line]?.part === 'alpha1').length;
    return note(
      'calibrant-read',
      `The beam is taken as the ${element} Kα doublet, whose mean is ${(mean * 1e10).toFixed(6)} Å. ` +
        `Kα1 and Kα2 were fitted apart on ${apart} of ${rings.length} rings, and as one on the others.`,
    );
  }
}

/** The doublet as one frame shows it, or else the mean. */
async function doubletIn(
  { preparer, ringImages, ...context }: Context & { preparer: Preparer; ringImages: RingImageCache },
  recipe: Recipe,
  frame: number | undefined,
  calibrant: Calibrant,
  anode: Anode,
): Promise<Doublet> {
  const { geometry } = (await preparer.prepare(recipe, { frame })).recipe;
  if (!geometry) throw new Error('A doublet is seen through a geometry.');
  return Doublet.seenIn(await imageToMeasure(preparer, recipe, frame, context, ringImages), geometry, calibrant, anode);
}

/** As `calibrate`, which is all that it is for a single wavelength. */
export async function calibrateInBeam(
  preparer: Preparer,
  recipe: Recipe,
  context: Context,
  ringImages: RingImageCache,
): Promise<Calibrated> {
  const { calibration } = recipe;
  const anode = doubletAt(calibration.wavelength ?? calibration.start?.beam.wavelength);
  if (!anode) return calibrate(preparer, recipe, context, ringImages);

  // Split rings misfit the mean, so the judgement is left to the second fit.
  const lenient = { ...recipe, calibration: { ...calibration, acceptDoubts: true } };
  const first = await calibrate(preparer, lenient, context, ringImages);
  const calibrant = calibration.calibrant ?? knownCalibrant(first.fit.calibrant as CalibrantName);
  const fullest = leastBy(first.fit.frames ?? [], ({ points }) => -points)?.frame;
  const fitted = { ...recipe, geometry: first.geometry };
  const doublet = await doubletIn({ ...context, preparer, ringImages }, fitted, fullest, calibrant, anode);
  const { fit, ...second } = await calibrate(preparer, doublet.in(recipe), context, ringImages);
  if (Math.abs(second.geometry.pose.distance / first.geometry.pose.distance - 1) > 0.01 && !calibration.acceptDoubts) {
    const message = 'No trustworthy geometry: the rings give one distance as a doublet and another as single lines.';
    throw new FiducialError('untrustworthy', `${message} Give a rough distance, or pick a ring by hand.`);
  }
  const chosen = first.fit.notices.filter(({ code }) => code === 'calibrant-chosen');
  const notices = [...chosen, ...fit.notices, doublet.noticeOf(fit.rings, anode)];
  return { ...second, fit: { ...fit, rings: doublet.ownRings(fit.rings), notices } };
}

/** As `measureRings`, which is all that it is for a single wavelength. */
export async function measureRingsInBeam(
  preparer: Preparer,
  recipe: Recipe,
  measured: Measured,
  context: Context,
  ringImages: RingImageCache,
): Promise<RingEvidence> {
  const { geometry, calibration } = recipe;
  const anode = doubletAt(geometry?.beam.wavelength);
  if (!anode || !geometry || !calibration.calibrant)
    return measureRings(preparer, recipe, measured, context, ringImages);

  const frame = measured.isMean && drivingValues(geometry).length === 0 ? undefined : measured.frame;
  const doublet = await doubletIn({ ...context, preparer, ringImages }, recipe, frame, calibration.calibrant, anode);
  const evidence = await measureRings(preparer, doublet.in(recipe), measured, context, ringImages);
  return {
    ...evidence,
    predicted: doublet.renumbered(evidence.predicted),
    points: doublet.renumbered(evidence.points),
    rings: doublet.ownRings(evidence.rings),
  };
}
