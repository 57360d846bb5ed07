// The tables of docs/recipe.md list the recipe's keys. A table's first heading says which part they are in.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { poniSchema } from '../../electron/model/geometry/poni.ts';
import { inputSchema } from '../../electron/model/input.ts';
import { pointSchema, recipeSchema } from '../../electron/model/recipe.ts';
import { resultSchema } from '../../electron/model/results/result.ts';

const page = readFileSync(new URL('../../docs/recipe.md', import.meta.url), 'utf8');

interface Row {
  heading: string;
  key: string;
  shownDefault: string;
  meaning: string;
}

const cellsOf = (line: string): string[] =>
  line
    .split('|')
    .slice(1, -1)
    .map((cell) => cell.trim());

const rows = (page.match(/(^\|.*\n)+/gm) ?? []).flatMap((table): Row[] => {
  const [[heading = ''] = [], , ...body] = table.trim().split('\n').map(cellsOf);
  return body.flatMap((cells) =>
    (cells[0]?.match(/[\w.]+/g) ?? []).map((key) => ({
      heading,
      key,
      shownDefault: cells.at(-2) ?? '',
      meaning: cells.at(-1) ?? '',
    })),
  );
});

const recipeRows = rows.flatMap((row) => {
  const part = /^In `(.+)`$/.exec(row.heading)?.[1];
  return part ? { ...row, key: `${part}.${row.key}` } : row.heading === 'Key' ? row : [];
});

/** Each key with its schema. Inputs and points have a notation, which the page explains once. */
function fieldsOf(schema: z.core.$ZodType, prefix = ''): [key: string, field: z.core.$ZodType][] {
  if (schema === inputSchema || schema === pointSchema) return [];
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => fieldsOf(option, prefix));
  if (schema instanceof z.ZodArray) return fieldsOf(schema.element, prefix);
  if (schema instanceof z.ZodObject) {
    return Object.entries<z.core.$ZodType>(schema.shape).flatMap(([name, field]) => [
      [prefix + name, field] satisfies [string, z.core.$ZodType],
      ...fieldsOf(field, `${prefix}${name}.`),
    ]);
  }
  const { def } = schema._zod;
  return 'innerType' in def ? fieldsOf(def.innerType as z.core.$ZodType, prefix) : [];
}
const fields = fieldsOf(recipeSchema);

/** A row that "has the keys of" another part stands for all the keys within it. */
function whereListed(key: string): string {
  for (const row of recipeRows) {
    const other = /has the keys of `(.+?)`/.exec(row.meaning)?.[1];
    if (other && key.startsWith(`${row.key}.`)) return whereListed(other + key.slice(row.key.length));
  }
  return key;
}

describe("the recipe's reference", () => {
  it('lists every key', () => {
    const isListed = (key: string): boolean => recipeRows.some((row) => `${row.key}.`.startsWith(`${key}.`));
    expect(fields.map(([key]) => whereListed(key)).filter((key) => !isListed(key))).toEqual([]);
  });

  it('names no key that is gone', () => {
    const keys = new Set(fields.map(([key]) => key));
    expect(recipeRows.map(({ key }) => key).filter((key) => !keys.has(key))).toEqual([]);
  });

  it('shows the defaults that the keys have', () => {
    const wrong = recipeRows.filter(({ key, shownDefault }) => {
      const value = /^`(.+)`$/.exec(shownDefault)?.[1];
      if (value === undefined && shownDefault !== 'required' && shownDefault !== 'absent') return false;
      const shown = value === undefined ? shownDefault : JSON.stringify(JSON.parse(value));
      return !fields.some(([name, field]) => {
        const { success, data } = z.safeParse(field, undefined);
        return name === key && shown === (!success ? 'required' : data === undefined ? 'absent' : JSON.stringify(data));
      });
    });
    expect(wrong).toEqual([]);
  });

  it.each([
    ['In the short form', poniSchema],
    ['In a result', resultSchema],
  ])('lists the keys under "%s"', (heading, schema) => {
    const listed = rows.filter((row) => row.heading === heading).map(({ key }) => key);
    expect(listed.toSorted()).toEqual(Object.keys(schema.shape).toSorted());
  });
});
