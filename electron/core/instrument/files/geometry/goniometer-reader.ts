// pyFAI's goniometer files, which give a PONI's six values as formulas in the motors' positions.
import { z } from 'zod';
import { poseSchema, type Pose } from '../../../../model/geometry/geometry.ts';
import { commentedAs, marksOf } from '../../../base/files/comments.ts';
import { faultIn, quoted } from '../faults.ts';
import { parsePoni } from '../poni-reader.ts';
import { checkedGeometry, type ReadGeometry } from './described.ts';
import { formulaOf, type Formula } from './expressions.ts';
import { poseOfGoniometer } from './goniometer-motions.ts';
import { requireForm } from './structured.ts';

const versions = ['Goniometer calibration v1.1', 'Goniometer calibration v2'];
const expression = z.union([z.string(), z.number().transform(String)]);
const names = z.array(z.string()).max(256);

const fileSchema = z.looseObject({
  content: z.string(),
  detector: z.string().regex(/^[^\n]*$/),
  detector_config: z.unknown().optional(),
  wavelength: z.number().positive().nullish(),
  param: z.array(z.number()).default([]),
  trans_function: z.object({
    param_names: names.default([]),
    pos_names: names.max(16).nullish(),
    constants: z.record(z.string(), z.number()).nullish(),
    ...{ dist_expr: expression, poni1_expr: expression, poni2_expr: expression },
    ...{ rot1_expr: expression, rot2_expr: expression, rot3_expr: expression, wavelength_expr: expression.nullish() },
  }),
  /** What Fiducial adds, and pyFAI passes over: the frame value behind each position, and the pose that the formulas came from. */
  fiducial: z
    .object({
      values: z.record(z.string(), z.string()),
      pose: poseSchema,
      comments: z.array(z.string()),
    })
    .optional(),
});

/** The detector is said as a PONI says it. Version 1.1 has its settings beside the rest. */
function detectorOf(json: z.infer<typeof fileSchema>, file: string): ReturnType<typeof parsePoni> {
  const settings = ['pixel1', 'pixel2', 'max_shape', 'splineFile', 'orientation', 'radius', 'filename'];
  const config = json.detector_config ?? Object.fromEntries(settings.map((key) => [key, json[key]]));
  const pose = ['Poni1', 'Poni2', 'Rot1', 'Rot2', 'Rot3'].map((key) => `${key}: 0`);
  const lines = [`Detector: ${json.detector}`, `Detector_config: ${JSON.stringify(config)}`, 'Distance: 1', ...pose];
  return parsePoni(lines.join('\n'), file, { namesLines: false });
}

export function readGoniometer(value: unknown, file: string): ReadGeometry {
  const json = requireForm(fileSchema, value, file, "a goniometer of pyFAI's");
  if (!versions.includes(json.content)) throw faultIn(file, `is a ${quoted(json.content)}. Fiducial reads v1.1 and v2`);
  const { trans_function: formulas, param, fiducial } = json;
  if (param.length !== formulas.param_names.length) {
    throw faultIn(file, `has ${param.length} values for its ${formulas.param_names.length} parameters`);
  }
  const positions = formulas.pos_names ?? ['pos'];
  const fixed = new Map<string, number>([
    ...Object.entries({ pi: Math.PI, hc: 12.398419843320026, ...formulas.constants }),
    ...formulas.param_names.map((name, index): [string, number] => [name, param[index] ?? NaN]),
    ...positions.map((name): [string, number] => [name, 0]),
  ]);
  const compile = (name: 'dist' | 'poni1' | 'poni2' | 'rot1' | 'rot2' | 'rot3' | 'wavelength'): Formula =>
    formulaOf(formulas[`${name}_expr`] ?? '', new Set(fixed.keys()), `${name}_expr`, file);
  const six = (['dist', 'poni1', 'poni2', 'rot1', 'rot2', 'rot3'] as const).map(compile);

  const { whole, notices } = detectorOf(json, file);
  const shifted = (pose: Pose): Pose => ({
    ...pose,
    poni1: pose.poni1 + whole.pose.poni1,
    poni2: pose.poni2 + whole.pose.poni2,
  });
  const goniometer = (given: ReadonlyMap<string, number>): Pose => {
    const variables = new Map([...fixed, ...given]);
    const [distance = NaN, poni1 = NaN, poni2 = NaN, rot1 = NaN, rot2 = NaN, rot3 = NaN] = six.map((each) =>
      each(variables),
    );
    return shifted({ distance, poni1, poni2, rot1, rot2, rot3, motions: [] });
  };
  const suggested = fiducial && shifted(fiducial.pose);
  const found = poseOfGoniometer(goniometer, positions, suggested);
  if (!found) {
    throw faultIn(
      file,
      'its formulas move the detector in a way that up to 8 arms about the sample and straight stages cannot',
    );
  }
  const ofWavelength = formulas.wavelength_expr ? compile('wavelength') : undefined;
  const wavelength = ofWavelength?.(fixed) ?? json.wavelength ?? null;
  if (ofWavelength && positions.some((name) => ofWavelength(new Map(fixed).set(name, 1.7)) !== wavelength)) {
    throw faultIn(file, 'its wavelength changes with a position, and a geometry has one wavelength');
  }
  const motions = found.motions.map((motion) => ({
    ...motion,
    value: fiducial?.values[motion.value] ?? motion.value,
    position: null,
  }));
  const pose = { ...found, motions };
  // Goniometers are made in pyFAI, which has the rows in file order.
  const detector = { ...whole.detector, orientationSource: 'stated' };
  const marks = marksOf((code) => commentedAs(code, fiducial?.comments.join('\n') ?? ''), file);
  return {
    geometry: checkedGeometry({ detector, pose, beam: { wavelength }, source: file }, file),
    notices: [...notices, ...marks],
  };
}
