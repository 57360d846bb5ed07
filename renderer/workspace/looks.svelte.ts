import type { Input } from '../../electron/model/input.ts';
import { inputGroups } from '../../electron/model/map-inputs.ts';
import type { Recipe } from '../../electron/model/recipe.ts';
import { basisOf } from '../../electron/model/results/basis.ts';
import { isSameStamp, type Result, type Stamp } from '../../electron/model/results/result.ts';
import type { Work } from '../../electron/model/results/work.ts';
import { isSame } from '../../electron/model/same.ts';
import { api } from '../bridge/api.ts';

/** What the files that a recipe names at one key were like at the last look. */
export interface Look {
  inputs: Input[];
  stamp: Stamp;
}

export const isOf = (look: Look, key: string, inputs: Input[]): boolean =>
  look.stamp.key === key && isSame(look.inputs, inputs);

const mostKept = 200;

/** Files change behind the window's back, so it looks at them now and then. */
class Looks {
  all = $state.raw<Look[]>([]);
  /** Rises whenever a file is found changed, for whatever the page keeps of their content. */
  changes = $state(0);

  /** Looks at the inputs of these recipes, and gives the looks that differ from the earlier ones. */
  async take(recipes: Recipe[]): Promise<Look[]> {
    const stamps = await api.stampInputs(recipes);
    const taken = recipes.flatMap((recipe, index) => looksFrom(recipe, stamps[index] ?? []));
    const earlier = (look: Look): Look | undefined =>
      this.all.find((other) => isOf(other, look.stamp.key, look.inputs));
    const fresh = taken.filter((look) => !isSame(earlier(look)?.stamp, look.stamp));
    const changed = fresh.filter((look) => !isSameStamp(earlier(look)?.stamp ?? look.stamp, look.stamp));
    this.keep(fresh);
    if (changed.length > 0) this.changes++;
    return changed;
  }

  keep(newer: Look[]): void {
    const isOutdated = (look: Look): boolean => newer.some(({ stamp, inputs }) => isOf(look, stamp.key, inputs));
    if (newer.length > 0) this.all = [...newer, ...this.all.filter((look) => !isOutdated(look))].slice(0, mostKept);
  }

  stampsOf(recipe: Recipe): Stamp[] {
    return [...inputGroups(recipe)].flatMap(
      ([key, inputs]) => this.all.find((look) => isOf(look, key, inputs))?.stamp ?? [],
    );
  }

  /** The result, saying which of its inputs have changed. It is the same object if that was said already. */
  checked<Checked extends Result>(result: Checked): Checked {
    const latest = this.stampsOf(result.basis);
    const inputs = result.inputs.map((then) => {
      const now = latest.find(({ key }) => key === then.key);
      return now ? { ...then, isChanged: !isSameStamp(now, then) || undefined } : then;
    });
    return isSame(inputs, result.inputs) ? result : { ...result, inputs };
  }

  withChanges<Checked extends Work>(work: Checked): Checked {
    const results = work.results.map((result) => this.checked(result));
    return results.every((result, index) => result === work.results[index]) ? work : { ...work, results };
  }
}

/** The files behind the picture and the Frames plot. */
export function shownInputs(recipe: Recipe): Recipe {
  const read = basisOf('integrate', recipe);
  const { darks, flats } = recipe.maps;
  return { ...read, maps: { ...read.maps, darks, flats } };
}

export function looksFrom(recipe: Recipe, stamps: Stamp[]): Look[] {
  const groups = inputGroups(recipe);
  return stamps.map((stamp) => ({ stamp, inputs: groups.get(stamp.key) ?? [] }));
}

export const looks = new Looks();
