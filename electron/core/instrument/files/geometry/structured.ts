import { z } from 'zod';
import { faultIn } from '../faults.ts';

export const triple = z.tuple([z.number(), z.number(), z.number()]);

/** The part of a JSON or YAML file that a reader needs. `kind` is what the file was taken for. */
export function requireForm<Value>(schema: z.ZodType<Value>, value: unknown, file: string, kind: string): Value {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const problems = error.issues.slice(0, 3).map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw faultIn(file, `is not ${kind} that can be read (${problems.join('; ')})`);
}
