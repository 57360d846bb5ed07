import { formatInput, type Input } from '../../electron/model/input.ts';
import { api } from '../bridge/api.ts';
import { poniImport } from '../geometry/poni-import.svelte.ts';
import { maskImport } from '../mask/mask-import.svelte.ts';
import { runs } from '../runs/runs.svelte.ts';
import { openInputs, openWork } from '../series/open.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

/** JSON and HDF5 hold other things too, so their content decides. Many HDF5 files are a series. */
async function findGeometry(files: Input[]): Promise<Input | undefined> {
  const named = files.find(({ file }) => /\.(poni|geom|expt|ya?ml|imctrl|par|inp)$/i.test(file));
  const open = files.filter(
    ({ file }) => /\.(json|nxs|txt)$/i.test(file) || (files.length === 1 && /\.h(df)?5$/i.test(file)),
  );
  for (const input of named ? [] : [...new Set([...open.slice(0, 4), ...open.slice(-4)])]) {
    if (await api.isGeometryFile(input.file)) return input;
  }
  return named;
}

const isBundle = ({ file }: Input): boolean => /\.fiducial$/i.test(file);
const isMask = ({ file }: Input): boolean => /\.(mask|msk|immask|phil)$/i.test(file);
/** slsDetector's masters are JSON too. */
const isRecipe = ({ file }: Input): boolean => /\.json$/i.test(file) && !/_master_\d+\.json$/i.test(file);

/** Opens what was dropped or named on the command line: frames or a recipe, and a geometry or a mask to go with them. */
export async function openAny(given: Input[]): Promise<void> {
  for (const bundle of given.filter(isBundle)) await runs.importBundle(bundle.file);
  const files = given.filter((file) => !isBundle(file));
  const poni = await findGeometry(files);
  const others = files.filter((file) => file !== poni && !/\.poni$/i.test(file.file));
  const [recipe, mask] = [others.find(isRecipe), others.find(isMask)];
  const frames = others.filter((file) => !isRecipe(file) && !isMask(file));
  const before = workspace.work;
  if (recipe) await notices.attempt('Reading', async () => openWork(await api.readRecipe(recipe.file)));
  const failed = (): boolean => notices.list.some(({ kind }) => kind === 'error');
  if (frames.length > 0 && !(recipe && failed())) await openInputs(frames);
  if ((!poni && !mask) || ((recipe || frames.length > 0) && workspace.work === before)) return;
  if (!workspace.work) {
    notices.add('warning', `Open frames first: a ${poni ? 'geometry' : 'mask'} needs an image to go with.`);
    return;
  }
  // The geometry comes first, since a mask may take its pixel size from it.
  if (poni) {
    await notices.attempt('Reading', async () => {
      await poniImport.load(formatInput(poni));
      workspace.step = 'Geometry';
    });
  }
  if (mask) await notices.attempt('Reading', () => maskImport.begin(mask));
}
