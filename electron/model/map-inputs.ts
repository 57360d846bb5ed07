import { z } from 'zod';
import { inputSchema, pathSchema, wholeFile, type Input } from './input.ts';
import { recipeSchema, type Recipe } from './recipe.ts';

/** Where a value holds an input, such as ['dark', 'file']. */
export type KeyPath = (string | number)[];
type Visit = (value: unknown, path: KeyPath, isPlainPath: boolean) => unknown;

type Change = (value: unknown, path: KeyPath) => unknown;

function partsOf(schema: z.core.$ZodType): readonly z.core.$ZodType[] {
  if (schema instanceof z.ZodArray) return [schema.element];
  if (schema instanceof z.ZodObject) return Object.values<z.core.$ZodType>(schema.shape);
  if (schema instanceof z.ZodUnion) return schema.options;
  const { def } = schema._zod;
  return 'innerType' in def ? [def.innerType as z.core.$ZodType] : [];
}

const holders = new WeakMap<z.core.$ZodType, boolean>();

/** Spares a walk through the thousands of points that a drawn mask may have. */
function canHoldFiles(schema: z.core.$ZodType): boolean {
  const holds =
    holders.get(schema) ?? (schema === inputSchema || schema === pathSchema || partsOf(schema).some(canHoldFiles));
  holders.set(schema, holds);
  return holds;
}

/** A tag tells the option also while the value is in its written form, and so fits none. */
function isOption(union: z.core.$ZodType, option: z.core.$ZodType, value: unknown): boolean {
  const tag = union instanceof z.ZodDiscriminatedUnion ? union.def.discriminator : undefined;
  if (tag === undefined || !(option instanceof z.ZodObject)) return z.safeParse(option, value).success;
  return z.safeParse(option.shape[tag] as z.core.$ZodType, (value as Record<string, unknown>)[tag]).success;
}

/** Copies a value, with each part for whose schema there is a change passed through it. The value need not be valid yet. */
export function visitParts(
  schema: z.core.$ZodType,
  value: unknown,
  changeFor: (schema: z.core.$ZodType) => Change | undefined,
  path: KeyPath = [],
): unknown {
  if (value === null || value === undefined || !canHoldFiles(schema)) return value;
  const change = changeFor(schema);
  if (change) return change(value, path);
  if (schema instanceof z.ZodArray) {
    return Array.isArray(value)
      ? value.map((item, i) => visitParts(schema.element, item, changeFor, [...path, i]))
      : value;
  }
  if (schema instanceof z.ZodObject) {
    if (typeof value !== 'object' || Array.isArray(value)) return value;
    const fields: Partial<Record<string, z.core.$ZodType>> = schema.shape;
    const entries = Object.entries(value).map(([key, member]: [string, unknown]) => {
      const field = Object.hasOwn(fields, key) ? fields[key] : undefined;
      return [key, field ? visitParts(field, member, changeFor, [...path, key]) : member];
    });
    return Object.fromEntries(entries);
  }
  const parts = partsOf(schema);
  const inner = parts.length > 1 ? parts.find((option) => isOption(schema, option, value)) : parts[0];
  return inner ? visitParts(inner, value, changeFor, path) : value;
}

/** The same for each input and each plain path. */
export function visitFiles(schema: z.core.$ZodType, value: unknown, visit: Visit): unknown {
  const [asInput, asPath] = [false, true].map(
    (isPlainPath): Change =>
      (file, path) =>
        visit(file, path, isPlainPath),
  );
  return visitParts(schema, value, (part) =>
    part === inputSchema ? asInput : part === pathSchema ? asPath : undefined,
  );
}

/** The recipe with every file that it names, switched on or not, passed through `change`. */
export function mapInputs(recipe: Recipe, change: (input: Input, path: KeyPath) => Input): Recipe {
  const visit: Visit = (value, path, isPlainPath) =>
    isPlainPath ? change(wholeFile(value as string), path).file : change(value as Input, path);
  return visitFiles(recipeSchema, recipe, visit) as Recipe;
}

export function inputsIn(recipe: Recipe): { input: Input; path: KeyPath }[] {
  const found: ReturnType<typeof inputsIn> = [];
  mapInputs(recipe, (input, path) => (found.push({ input, path }), input));
  return found;
}

/** The inputs by their keys, such as `dark.file`. A list of files has one key. */
export function inputGroups(recipe: Recipe): Map<string, Input[]> {
  const groups = new Map<string, Input[]>();
  for (const { input, path } of inputsIn(recipe)) {
    const key = (typeof path.at(-1) === 'number' ? path.slice(0, -1) : path).join('.');
    const group = groups.get(key);
    if (group) group.push(input);
    else groups.set(key, [input]);
  }
  return groups;
}
