import { z } from 'zod';
import { inputSchema, recipeSchema, type Recipe } from '../../contract/recipe.ts';

/** `path` is where the recipe holds the input, such as ['dark', 'file']. */
type Change = (input: string, path: (string | number)[]) => string;

function walk(schema: z.core.$ZodType, value: unknown, path: (string | number)[], change: Change): unknown {
  if (value === null || value === undefined) return value;
  if (schema === inputSchema) return change(value as string, path);
  if (schema instanceof z.ZodArray) {
    return (value as unknown[]).map((item, i) => walk(schema.element, item, [...path, i], change));
  }
  if (schema instanceof z.ZodObject) {
    const fields: Partial<Record<string, z.core.$ZodType>> = schema.shape;
    const entries = Object.entries(value).map(([key, member]: [string, unknown]) => {
      const field = fields[key];
      return [key, field ? walk(field, member, [...path, key], change) : member];
    });
    return Object.fromEntries(entries);
  }
  const { def } = schema._zod;
  const inner =
    schema instanceof z.ZodUnion
      ? schema.options.find((option) => z.safeParse(option, value).success)
      : 'innerType' in def && (def.innerType as z.core.$ZodType);
  return inner ? walk(inner, value, path, change) : value;
}

/** The recipe with every input that it names, switched on or not, passed through `change`. */
export function mapInputs(recipe: Recipe, change: Change): Recipe {
  return walk(recipeSchema, recipe, [], change) as Recipe;
}
