import { FiducialError } from '../../contract/errors.ts';
import type { LayoutGuess } from '../../contract/series.ts';
import { catalogue } from '../detectors/catalogue.ts';
import { withBytes, type FileBytes } from './file-bytes.ts';
import { checkLimits, describeLayout, frameBytes, rawRun, type Found, type OpenOptions } from './format.ts';
import { damaged } from './refusals.ts';

/** Frames whose shape and type the user gives. They must fill the file exactly, which catches most slips. */
export function openHeaderless(bytes: FileBytes, { shape, dtype, order, offset = 0, skip = 0 }: OpenOptions): Found {
  const { file, size } = bytes;
  if (!shape || !dtype) {
    throw new FiducialError('bad-option', `${file}: headerless data need both a shape and a type (dtype).`);
  }
  const [rows = 0, columns = 0] = shape.split('x').map(Number);
  checkLimits(file, rows, columns, 1);
  const layout = { dtype, rows, columns };
  const stride = skip + frameBytes(layout);
  const count = (size - offset) / stride;
  if (count < 1 || !Number.isInteger(count)) {
    const data = `${size} bytes${offset ? `, less an offset of ${offset},` : ''}`;
    throw damaged(file, `its ${data} are no whole number of ${describeLayout(layout)} frames of ${stride} bytes`);
  }
  const run = rawRun(bytes, layout, { offset: offset + skip, count, stride, bigEndian: order === 'big' });
  return { ...layout, format: 'headerless raw', runs: [run] };
}

const mostGuesses = 12;

/** The layouts of the catalogue's detectors that would fill a file with whole frames, largest first. */
export function guessLayouts(file: string): { bytes: number; guesses: LayoutGuess[] } {
  const bytes = withBytes(file, ({ size }) => size);
  const models = catalogue.filter(({ name }) => !name.includes('binned'));
  const guesses = models
    .flatMap(({ name, shape: [rows, columns] }) =>
      (['uint16', 'int32', 'float32', 'float64'] as const).map((dtype) => ({ name, rows, columns, dtype })),
    )
    .filter((guess) => bytes % frameBytes(guess) === 0)
    .sort((a, b) => frameBytes(b) - frameBytes(a));
  return { bytes, guesses: guesses.slice(0, mostGuesses) };
}
