import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { FiducialError } from '../../contract/errors.ts';
import { splitInput } from '../files/inputs.ts';
import { reading } from '../files/system-errors.ts';
import { formatNames, formatOf } from '../formats/open-images.ts';

/** frame_9 comes before frame_10, in every locale. */
const numericOrder = new Intl.Collator('en', { numeric: true });

function listFolder(folder: string): string[] {
  const paths = reading(folder, () => readdirSync(folder))
    .filter((name) => !name.startsWith('.'))
    .map((name) => join(folder, name));
  const inputs = paths.filter((path) => formatOf(path));
  if (inputs.length === 0) throw new FiducialError('unsupported-file', `${folder}: holds no ${formatNames} file.`);

  // A file that is named like the frames but is none is a damaged frame, not a note lying beside them.
  const pattern = (path: string): string => path.replace(/\d+/g, '#');
  const patterns = new Set(inputs.map(pattern));
  return paths.filter((path) => patterns.has(pattern(path)));
}

/** The files of a series in numeric order, with folders opened. */
export function listFiles(inputs: string[]): string[] {
  const listed = inputs.flatMap((input) => {
    const { file, dataset } = splitInput(input);
    if (!reading(file, () => statSync(file)).isDirectory()) return input;
    return listFolder(file).map((path) => (dataset ? `${path}::${dataset}` : path));
  });
  return listed.sort(numericOrder.compare);
}
