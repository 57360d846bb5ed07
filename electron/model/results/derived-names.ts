import { isDerivedMap } from '../input.ts';
import type { Result } from './result.ts';
import { nameOfInputs } from './standing.ts';

/** "Maps from darks.h5", for a file that Fiducial made and named by a hash. Undefined for any other. */
export function describeDerived(path: string, results: Result[]): string | undefined {
  if (!isDerivedMap(path)) return undefined;
  const [file] = path.split('::');
  const made = results.find(({ maps }) => maps?.file === file || maps?.defects === file);
  if (!made) return 'Maps made by Fiducial';
  const sources = [made.basis.series.files, made.basis.maps.flats.files].map(nameOfInputs).filter(Boolean);
  return `${made.maps?.defects === file ? 'Defects' : 'Maps'} from ${sources.join(' and ')}`;
}
