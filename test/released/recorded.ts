import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { afterAll, expect } from 'vitest';
import { root } from '../support/paths.ts';
import { python } from '../support/python.ts';

type Values = Record<string, unknown>;

/** What depends on the machine, or has a layout of its own that may change. */
const leftOut = new Set(['devices', 'shares', 'recipe', 'run', 'warnings']);
const mostListed = 4;

/** The numbers of a command's JSON by their place, such as `.rings[].points`. Long lists become a digest. */
export function numbersOf(json: unknown): Values {
  const lists: Record<string, unknown[]> = {};
  const collect = (value, place: string) => {
    if (value === null || typeof value === 'number') (lists[place] ??= []).push(value);
    else if (Array.isArray(value)) value.forEach((item) => collect(item, `${place}[]`));
    else if (typeof value === 'object') {
      for (const key of Object.keys(value).sort()) if (!leftOut.has(key)) collect(value[key], `${place}.${key}`);
    }
  };
  collect(json, '');
  const brief = (list: unknown[]) => {
    if (list.length <= mostListed) return list.length === 1 ? list[0] : list;
    return `${list.length} values ${createHash('sha256').update(JSON.stringify(list)).digest('hex').slice(0, 16)}`;
  };
  const numeric = Object.entries(lists).filter(([, list]) => list.some((value) => value !== null));
  return Object.fromEntries(numeric.map(([place, list]) => [place, brief(list)]));
}

/** For each file or folder, a digest of every dataset, image and text in it. */
export const digestsOf = (...paths: string[]): Values[] => python('released/digests.py', ...paths);

/**
 * A check against the values in a file of `test/fixtures/released`. Keys that the file lacks are new, and pass.
 * With FIDUCIAL_RECORD=1, the values are written to it instead.
 */
export function recordedIn(name: string) {
  const file = join(root, 'test/fixtures/released', name);
  const isRecording = process.env.FIDUCIAL_RECORD === '1';
  const recorded: Record<string, Values> = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  const met = new Set<string>();
  if (isRecording) {
    afterAll(async () => {
      const options = { ...(await resolveConfig(file)), filepath: file };
      writeFileSync(file, await format(JSON.stringify(recorded, null, 2), options));
    });
  }
  return (title: string, values: Values) => {
    // A title's second use has to agree with its first.
    if (isRecording && !met.has(title)) recorded[title] = values;
    met.add(title);
    const keys = Object.keys(recorded[title] ?? {});
    expect(keys, `what is recorded for "${title}"`).not.toEqual([]);
    expect(Object.fromEntries(keys.map((key) => [key, values[key]]))).toEqual(recorded[title]);
  };
}
