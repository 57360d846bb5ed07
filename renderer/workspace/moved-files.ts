import { toFailure } from '../../electron/model/errors.ts';
import { inputsIn } from '../../electron/model/map-inputs.ts';
import type { Recipe } from '../../electron/model/recipe.ts';
import { withFilesMoved, type Work } from '../../electron/model/results/work.ts';
import { listed } from '../../electron/model/text/words.ts';
import { api } from '../bridge/api.ts';
import { counted, fileName } from '../common/format.ts';
import { looks } from './looks.svelte.ts';
import { notices } from './notices.svelte.ts';

const mostNamed = 4;

export interface FoundAgain {
  /** Gives the work with its files where they are now, and tells the user. */
  follow: (work: Work) => Work;
  moved: (work: Work) => Work;
  /** Throws the error again, unless it is about a file that is still lost. */
  unlessLostBefore: (error: unknown) => void;
}

/** If one of `chosen` is a lost file of the work in a new place, looks beside it for the others. */
export async function findAgain({ recipe, results }: Work, chosen: string[]): Promise<FoundAgain> {
  const seen = looks.stampsOf(recipe);
  const { moves, missing } = await api.findMoved({ work: { recipe, results }, chosen, seen });
  const places = new Map(moves);
  const moved = (work: Work): Work =>
    places.size > 0 ? withFilesMoved(work, (file) => places.get(file) ?? file) : work;
  function follow(work: Work): Work {
    const names = [...places.values()].filter((file) => !chosen.includes(file)).map(fileName);
    const named = names.length > mostNamed ? counted(names.length, 'more file') : listed(names);
    if (names.length > 0) notices.add('done', `Found ${named} in the new place too.`);
    return moved(work);
  }
  function unlessLostBefore(error: unknown): void {
    if (!missing.some((file) => toFailure(error).message.startsWith(`${file}:`))) throw error;
  }
  return { follow, moved, unlessLostBefore };
}

/** Fails if the change brings in a file that cannot be used, and not for one that was lost before. Gives the edit. */
export async function checkedOrFoundAgain(
  work: Work,
  change: (recipe: Recipe) => Partial<Recipe>,
): Promise<(work: Work) => Work> {
  const changed = ({ recipe, results }: Work): Work => ({ recipe: { ...recipe, ...change(recipe) }, results });
  const filesOf = ({ recipe }: Work): string[] => inputsIn(recipe).map(({ input }) => input.file);
  const before = new Set(filesOf(work));
  const chosen = filesOf(changed(work)).filter((file) => !before.has(file));
  const { follow, moved, unlessLostBefore } = await findAgain(work, chosen);
  await api.checkRecipe(changed(moved(work)).recipe).catch(unlessLostBefore);
  return (now) => changed(follow(now));
}
