import { existsSync } from 'node:fs';
import type { RunInput } from '../../contract/runs.ts';
import { fingerprint } from '../files/inputs.ts';
import { shorten } from '../shorten.ts';

const mostListed = 10;

/** Warnings for the inputs of a run that are no longer as they were when it was saved. */
export function changedInputs(inputs: RunInput[]): string[] {
  const warnings = inputs.flatMap(({ path, size, modifiedMs }) => {
    if (!existsSync(path)) return `${path}: this input of the run is missing.`;
    const now = fingerprint(path);
    const isSame = now.size === size && now.modifiedMs === modifiedMs;
    return isSame ? [] : `${path}: was modified after the run was saved, so results may differ.`;
  });
  return shorten(warnings, mostListed, 'inputs are missing or modified.');
}
