import type { Recipe } from '../../electron/model/recipe.ts';
import { basisOf } from '../../electron/model/results/basis.ts';
import type { Result } from '../../electron/model/results/result.ts';
import { markKinds, resultsInUse, standingOf, type Standing } from '../../electron/model/results/standing.ts';
import type { Work } from '../../electron/model/results/work.ts';

/** One standing for several results, with each kind of mark once. */
export function jointStanding(results: Result[], recipe: Recipe): Standing {
  const all = results.flatMap((result) => standingOf(result, recipe).marks);
  const marks = markKinds.flatMap((kind) => {
    const texts = all.filter((mark) => mark.kind === kind).map(({ text }) => text);
    return texts.length > 0 ? { kind, text: texts.join('\n') } : [];
  });
  return { kind: marks[0]?.kind ?? 'current', marks };
}

/** The results that the picture and the patterns rest on. */
export const resultsOnShow = (work: Work): Result[] => resultsInUse(work, basisOf('integrate', work.recipe));
