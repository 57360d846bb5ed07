// What a joint fit takes from a recipe.
import { FiducialError } from '../../../../model/errors.ts';
import { hasFreePanels, type Detector } from '../../../../model/geometry/detector.ts';
import { geometrySchema, type Geometry } from '../../../../model/geometry/geometry.ts';
import { beyondPoni, geometryOf, poniOf, type Poni } from '../../../../model/geometry/poni.ts';
import type { CalibrationSettings } from '../../../../model/recipe/geometry.ts';
import type { Fitted } from '../../../../model/results/result.ts';
import type { Context } from '../../../base/context.ts';
import { nominalDetector } from '../../../correct/opening/nominal-detector.ts';
import type { Prepared } from '../../../correct/prepared.ts';
import type { Preparer } from '../../../correct/preparer.ts';
import { shapeOf } from '../../../frames/series/series.ts';
import { valuesNamed } from '../../../frames/values/frame-values.ts';
import type { RingImageCache } from '../ring-image.ts';
import { cluesOf } from '../template.ts';
import { scanOf, withoutLargePixels } from './shots.ts';
import { solveJointly } from './solve.ts';
import { bodiesOf } from './unknowns.ts';

export const isScan = ({ arm, stage }: CalibrationSettings): boolean => arm !== null || stage !== null;

/** `nominal` is the detector that the frames themselves imply, if it is not flat. */
export function needsJointFit(settings: CalibrationSettings, nominal?: Detector): boolean {
  const { modules, start } = settings;
  const isFree = nominal !== undefined || (start !== null && beyondPoni(start) !== undefined);
  return isScan(settings) || modules === 'poses' || modules === 'groups' || isFree;
}

/** A geometry of the kind that a fit will give, so that a file which cannot hold it is refused beforehand. */
export function likeResultOf(prepared: Prepared): Geometry {
  const { recipe, travel } = prepared;
  const { arm, stage, modules } = recipe.calibration;
  const given = recipe.geometry && hasFreePanels(recipe.geometry.detector) ? recipe.geometry.detector : undefined;
  const detector = given ?? nominalDetector(prepared) ?? { pixelSize: [1, 1] };
  const tilted = { panels: [{ top: 0, left: 0, height: 1, width: 1, adjustment: { tiltRows: 1 } }], groups: [] };
  const moves = arm !== null || stage !== null || travel !== undefined;
  const motions = moves ? [{ kind: 'arm', value: 'any', axis: [0, 1, 0], scale: 1 }] : [];
  return geometrySchema.parse({
    detector: { ...detector, ...((modules === 'poses' || modules === 'groups') && tilted) },
    pose: { distance: 1, poni1: 0, poni2: 0, rot1: 0, rot2: 0, rot3: 0, motions },
    ...{ beam: { wavelength: null }, source: '' },
  });
}

function requireSettings(settings: CalibrationSettings, detector: Detector): void {
  const { others, refineDistortion, arm, stage, modules, fixedModule } = settings;
  const what = isScan(settings) ? 'a scan' : 'panels or uneven pixels';
  const refusal = (message: string, setting: 'scan' | 'refineDistortion' | 'modules'): FiducialError =>
    new FiducialError('bad-option', message, { setting });
  if (others.length > 0)
    throw refusal(
      `A fit of ${what} takes no further images. Make them one series, with their distances as a stage.`,
      'scan',
    );
  if (refineDistortion)
    throw refusal(`A distortion is fitted to one flat image, and not to ${what}.`, 'refineDistortion');
  if (arm !== null && arm === stage) throw refusal('The arm and the stage need a frame value each.', 'scan');
  if (modules === 'none') return;
  if (bodiesOf(detector, modules).length < 2)
    throw refusal(
      `The detector has no two ${modules === 'groups' ? 'groups' : 'panels'} to move against each other.`,
      'modules',
    );
  if ((fixedModule ?? 0) >= detector.panels.length)
    throw refusal(`The fixed module must be one of 1 to ${detector.panels.length}.`, 'modules');
}

/** What the user may state anew of a detector whose panels are given. */
const statedIn = ({ wavelength, sensor, parallax, shape, source }: Poni): Partial<Poni> => ({
  ...{ wavelength, sensor, parallax, shape, source },
  orientationSource: 'stated',
});

function baseOf(template: Poni, start: Geometry | null, nominal?: Detector): Geometry {
  const isLaidOut = start !== null && hasFreePanels(start.detector);
  const plain = geometryOf(isLaidOut ? { ...template, ...poniOf(start), ...statedIn(template) } : template, start);
  if (!nominal || isLaidOut) return plain;
  const { name, panels, groups } = nominal;
  return { ...plain, detector: { ...plain.detector, name, panels, groups } };
}

export async function calibrateJointly(
  main: Prepared,
  template: Poni,
  nominal: Detector | undefined,
  { preparer, ringImages, ...context }: Context & { preparer: Preparer; ringImages: RingImageCache },
): Promise<Fitted> {
  const { series, recipe } = main;
  const { calibration: settings } = recipe;
  const { calibrant } = settings;
  // The frames may have given a plain start their own panels.
  const start = settings.start &&
    recipe.geometry && { ...recipe.geometry, pose: { ...recipe.geometry.pose, motions: settings.start.pose.motions } };
  const still = baseOf(template, start, nominal);
  requireSettings(settings, still.detector);

  // A stage rides on the arm, so it comes first.
  const named = (['stage', 'arm'] as const).flatMap((kind) =>
    settings[kind] === null ? [] : { kind, name: settings[kind] },
  );
  const sources = { series, inputs: recipe.series.files, table: await preparer.tableOf(series, recipe) };
  const driven = named.flatMap((each) => valuesNamed(sources, [each.name]).map((value) => ({ ...each, value })));
  const { shots, motions } = isScan(settings)
    ? await scanOf(main, driven, context)
    : { shots: [{ frame: 0, positions: new Map(), ringImage: await ringImages.of(main, context) }], motions: [] };
  const clues = cluesOf(settings, series.header, shapeOf(series));
  return solveJointly({
    ...{ name: series.source, start, calibrant, settings, clues, onStage: context.onProgress },
    base: { ...still, pose: { ...still.pose, motions } },
    shots: shots.map((shot) => ({ ...shot, ringImage: withoutLargePixels(shot.ringImage, still.detector) })),
  });
}
