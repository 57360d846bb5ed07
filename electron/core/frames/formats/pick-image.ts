import { FiducialError } from '../../../model/errors.ts';

const mostListed = 12;

/** Of the named images in a file that is not HDF5, the only one, or the one that `FILE::/name` asks for. */
export function pickImage<Image>(file: string, images: Map<string, Image>, wanted?: string): Image {
  const paths = [...images.keys()].map((name) => `/${name}`);
  const isWanted = (path: string): boolean => path.toLowerCase() === wanted?.toLowerCase();
  const picked = [...images.values()][wanted === undefined && paths.length === 1 ? 0 : paths.findIndex(isWanted)];
  if (picked !== undefined) return picked;
  const listed = paths.slice(0, mostListed).join(', ') + (paths.length > mostListed ? ', …' : '');
  const cause =
    wanted === undefined ? `holds ${paths.length} images (${listed})` : `has no image ${wanted}, only ${listed}`;
  throw new FiducialError('ambiguous-dataset', `${file}: ${cause}. Pick one as FILE::/name.`, {
    choices: paths.map((dataset) => ({ dataset })),
  });
}
