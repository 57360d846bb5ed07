// How values are written in JSON that people read and type. An input is one string, and a geometry that a PONI can
// hold whole is that PONI's values.
import { resolve } from 'node:path';
import { z } from 'zod';
import { geometrySchema, type Geometry } from '../../../model/geometry/geometry.ts';
import { geometryOf, poniOf, poniSchema } from '../../../model/geometry/poni.ts';
import { formatInput, type Input } from '../../../model/input.ts';
import { visitFiles, visitParts, type KeyPath } from '../../../model/map-inputs.ts';
import { isSame } from '../../../model/same.ts';
import { parseInput } from './inputs.ts';

type Json = Record<string, unknown>;
export const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Thrown for a value that does not fit its schema. The caller knows which file to name. */
export class InvalidValue extends Error {
  constructor({ issues }: z.ZodError, at: KeyPath) {
    super(
      issues
        .slice(0, 5)
        .map(({ path, message }) => [...at, ...path, ` ${message}`].join(':').trim())
        .join('; '),
    );
  }
}

export function validated<Value>(schema: z.ZodType<Value>, value: unknown, at: KeyPath = []): Value {
  const { data, error } = schema.safeParse(value);
  if (error) throw new InvalidValue(error, at);
  return data;
}

/** Passes every geometry in a value through `change`. */
function mapGeometries(
  schema: z.core.$ZodType,
  value: unknown,
  change: (geometry: unknown, path: KeyPath) => unknown,
): unknown {
  return visitParts(schema, value, (part) => (part === geometrySchema ? change : undefined));
}

export function toWritten(schema: z.core.$ZodType, value: unknown): unknown {
  const withTexts = visitFiles(schema, value, (file, _path, isPlainPath) =>
    isPlainPath ? file : formatInput(file as Input),
  );
  return mapGeometries(schema, withTexts, (geometry) => {
    const poni = poniOf(geometry as Geometry);
    return isSame(geometryOf(poni), geometry) ? poni : geometry;
  });
}

/** Relative paths start at `folder`. */
export function fromWritten<Value>(schema: z.ZodType<Value>, json: unknown, folder: string, at: KeyPath = []): Value {
  const withGeometries = mapGeometries(schema, json, (geometry, path) =>
    isObject(geometry) && !('pose' in geometry)
      ? geometryOf(validated(poniSchema, geometry, [...at, ...path]))
      : geometry,
  );
  const withInputs = visitFiles(schema, withGeometries, (text, _path, isPlainPath) => {
    if (typeof text !== 'string' || text === '') return text;
    return isPlainPath ? resolve(folder, text) : parseInput(text, folder);
  });
  return validated(schema, withInputs, at);
}
