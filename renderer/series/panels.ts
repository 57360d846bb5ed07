// The user says once that a detector writes a file for each panel. Further files of it are read in the same way.
import { withReadOptions, type Input } from '../../electron/model/input.ts';
import { newRecipe } from '../../electron/model/recipe.ts';
import { isSame } from '../../electron/model/same.ts';
import { api } from '../bridge/api.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

/** For darks and other series that must be of the open series' detector. */
export function inPanelsAsOpen(files: Input[]): Input[] {
  const panels = workspace.work?.recipe.series.files[0]?.read?.panels ?? 1;
  return panels > 1 ? files.map((input) => withReadOptions(input, { panels })) : files;
}

/** For frames that may be of any detector: only if their names give the same panels. */
export async function asPanelsIfAlike(files: Input[]): Promise<Input[]> {
  const inPanels = inPanelsAsOpen(files);
  if (inPanels === files) return files;
  const [before, now] = [workspace.work?.series, await api.openSeries(newRecipe(inPanels).series).catch(() => null)];
  const isAlike = now && isSame([now.rows, now.header.panels?.names], [before?.rows, before?.header.panels?.names]);
  return isAlike ? inPanels : files;
}
