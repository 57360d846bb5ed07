import { FiducialError } from '../../../model/errors.ts';
import type { Shape } from '../../../model/recipe.ts';
import type { CustomDetector } from '../../../model/recipe/series.ts';
import { catalogue, modelsNamed, modelsWithShape, type DetectorModel } from './catalogue.ts';

const mostModules = 10_000;

/** A sentence that offers the catalogue's detectors of a shape, with a leading space. Empty if there are none. */
export function offerModels([rows, columns]: Shape): string {
  const names = modelsWithShape(rows, columns).map(({ name }) => name);
  return names.length > 0 ? ` This is the shape of the ${names.join(', or the ')}.` : '';
}

function customModel({ module, gap, pixelSize }: CustomDetector, shape: Shape, source: string): DetectorModel {
  const counts = ([0, 1] as const).map((axis) => (shape[axis] + gap[axis]) / (module[axis] + gap[axis]));
  const layout = `modules of ${module.join(' × ')} with gaps of ${gap.join(' × ')}`;
  if (!counts.every(Number.isInteger)) {
    throw new FiducialError('shape-mismatch', `${source}: ${layout} do not add up to its ${shape.join(' × ')} pixels.`);
  }
  if (counts.reduce((a, b) => a * b) > mostModules) {
    throw new FiducialError('bad-option', `${source}: ${layout} would be more than ${mostModules}, the limit.`);
  }
  const name = 'custom detector';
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
  throw new FiducialError(
    'shape-mismatch',
    `${source}: has ${shape.join(' × ')} pixels, but the ${other.name} has ${other.shape.join(' × ')}.` +
      offerModels(shape),
  );
}
