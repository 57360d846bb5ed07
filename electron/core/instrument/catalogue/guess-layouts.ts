import type { LayoutGuess } from '../../../model/series.ts';
import { withBytes } from '../../frames/formats/file-bytes.ts';
import { frameBytes } from '../../frames/formats/format.ts';
import { catalogue } from './catalogue.ts';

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
