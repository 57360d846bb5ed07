import { extname } from 'node:path';
import { FiducialError } from '../../../model/errors.ts';
import { imageExtensions } from '../../../model/image-extensions.ts';
import { frameFormats, patternFormats } from '../../../model/jobs.ts';

/** The endings that suit each format that is written, the usual one first. */
const endings = {
  hdf5: ['h5', 'hdf5', 'hdf', 'nxs', 'nx'],
  poni: ['poni', 'txt'],
  goniometer: ['json'],
  spline: ['spline', 'txt'],
  xy: ['xy', 'txt', 'dat'],
  xye: ['xye', 'txt', 'dat'],
  csv: ['csv', 'txt', 'dat'],
  chi: ['chi'],
  dat: ['dat', 'txt'],
  fxye: ['fxye'],
  tiff: ['tif', 'tiff'],
  edf: ['edf'],
  recipe: ['json'],
  bundle: ['fiducial', 'zip'],
  pdf: ['pdf'],
  png: ['png'],
};
export type WrittenFormat = keyof typeof endings;

/** Any other ending, such as that of `part.003`, promises no format. */
const knownEndings = new Set([
  ...Object.values(endings).flat(),
  ...imageExtensions,
  ...['gsas', 'gsa', 'fxy', 'xrdml', 'tsv', 'xlsx', 'npz', 'mat', 'mrc', 'zarr', 'sqlite'],
  ...['geom', 'expt', 'phil', 'inp', 'imctrl', 'par', 'yml', 'yaml', 'xml', 'html', 'd', 'cif', 'jcpds'],
  ...['jpg', 'jpeg', 'gif', 'bmp', 'svg', 'webp', 'eps', 'xz', 'zst', 'tar', 'tgz'],
]);

export const patternOutputs: WrittenFormat[] = ['hdf5', ...patternFormats];
export const frameOutputs: WrittenFormat[] = ['hdf5', ...frameFormats];

export const hasEnding = (path: string, format: WrittenFormat): boolean =>
  endings[format].includes(extname(path).slice(1).toLowerCase());

/** Refuses a name that promises another format. `offered` are all the formats that the writer has. */
export function requireEnding(path: string, format: WrittenFormat, offered = [format]): void {
  const ending = extname(path).slice(1).toLowerCase();
  if (!knownEndings.has(ending) || endings[format].includes(ending)) return;
  const usual = offered.flatMap((each) =>
    each !== 'hdf5' ? endings[each][0] : offered.length === 1 ? ['h5', 'nxs'] : offered.includes('poni') ? 'nxs' : 'h5',
  );
  const choice = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(usual.map((each) => `.${each}`));
  throw new FiducialError('bad-option', `${path}: this output can be written as ${choice}, but not as .${ending}.`);
}
