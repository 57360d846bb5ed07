import { FiducialError, type ErrorCode } from '../../../model/errors.ts';
import type { Shape } from '../../../model/recipe.ts';
import type { CustomDetector } from '../../../model/recipe/series.ts';
import { catalogue, modelsNamed, modelsWithShape, type DetectorModel } from './catalogue.ts';

const mostModules = 10_000;

/** A sentence that offers the catalogue's detectors of a shape, with a leading space. Empty if there are none. */
export function offerModels([rows, columns]: Shape): string {
  const names = modelsWithShape(rows, columns).map(({ name }) => name);
  return names.length > 0 ? ` This is the shape of the ${names.join(', or the ')}.` : '';
}

/** Why such modules cannot make up frames of that shape, if they cannot. */
export function layoutFault(
  { module, gap }: CustomDetector,
  shape: Shape,
): { code: ErrorCode; text: string } | undefined {
  const counts = ([0, 1] as const).map((axis) => (shape[axis] + gap[axis]) / (module[axis] + gap[axis]));
  const layout = `modules of ${module.join(' × ')} with gaps of ${gap.join(' × ')}`;
  if (!counts.every(Number.isInteger))
    return { code: 'shape-mismatch', text: `${layout} do not add up to its ${shape.join(' × ')} pixels` };
  if (counts.reduce((a, b) => a * b) > mostModules)
    return { code: 'bad-option', text: `${layout} would be more than ${mostModules}, the limit` };
  return undefined;
}

const otherShape = (source: string, shape: Shape, model: Pick<DetectorModel, 'name' | 'shape'>): FiducialError =>
  new FiducialError(
    'shape-mismatch',
    `${source}: has ${shape.join(' × ')} pixels, but the ${model.name} has ${model.shape.join(' × ')}.` +
      offerModels(shape),
  );

function customModel(custom: CustomDetector, shape: Shape, source: string): DetectorModel {
  const { name = 'custom detector', shape: stated = shape, module, gap, pixelSize } = custom;
  if (stated.join() !== shape.join()) throw otherShape(source, shape, { name, shape: stated });
  const fault = layoutFault(custom, shape);
  if (fault) throw new FiducialError(fault.code, `${source}: ${fault.text}.`);
  return { name, family: 'Custom', headerPattern: /$^/, pyfaiNames: [], pixelSize, shape, module, gap };
}

/** The detector that the user named or described, which has to fit the frames of `source`. */
export function chooseModel(choice: string | CustomDetector, shape: Shape, source: string): DetectorModel | undefined {
  if (typeof choice !== 'string') return customModel(choice, shape, source);
  if (choice.toLowerCase() === 'none') return undefined;
  const named = modelsNamed(choice);
  const fitting = named.find((model) => model.shape.join() === shape.join());
  if (fitting) return fitting;
  const [other] = named;
  if (!other) {
    const families = [...new Set(catalogue.map(({ family }) => family.replace(/,.*/, '')))].join(', ');
    throw new FiducialError('bad-option', `The catalogue (${families}) has no "${choice}".${offerModels(shape)}`);
  }
  throw otherShape(source, shape, other);
}
