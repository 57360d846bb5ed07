import { dirname, resolve } from 'node:path';
import { distinctLines, linesOf } from '../../model/calibrants/calibrants.ts';
import { describeLattice } from '../../model/calibrants/describe.ts';
import { FiducialError, toFailure } from '../../model/errors.ts';
import type { Cell, Phase } from '../../model/recipe/calibrant.ts';
import { readCalibrantFile } from '../instrument/files/calibrant-file.ts';
import { site, type Site } from './site-file.ts';
import { isSameName } from './site-schema.ts';

type Entry = NonNullable<Site['calibrants']>[string];

function phaseOf(name: string, { file, cell, symmetry = 'P', spacings = [] }: Entry, siteFile: string): Phase {
  const listed = (phase: Phase, told?: string): Phase => ({
    ...(phase.kind === 'list' && phase),
    ...{ kind: 'list', name, lines: [...linesOf(phase)] },
    description: [`It is from ${siteFile}.`, told].filter(Boolean).join(' '),
  });
  if (file !== undefined) {
    const phase = readCalibrantFile(resolve(dirname(siteFile), file));
    return listed(phase, phase.kind === 'list' ? phase.description : undefined);
  }
  if (cell) {
    const [a, b, c, ...angles] = cell;
    const given: Cell = { edges: [a, b, c], angles, symmetry };
    const told = `The cell has ${describeLattice(given)}, and the symmetry ${symmetry}.`;
    return listed({ kind: 'cell', name, cell: given }, told);
  }
  const lines = distinctLines(spacings.map((spacing) => ({ spacing, label: `${spacing} Å` })));
  return listed({ kind: 'list', name, lines });
}

/** With its lines written out, so that a recipe needs the site file no more. */
export function siteCalibrantNamed(written: string, { file = '', calibrants }: Site = site()): Phase | undefined {
  const found = Object.entries(calibrants ?? {}).find(([name]) => isSameName(name, written));
  if (!found) return undefined;
  try {
    return phaseOf(...found, file);
  } catch (error) {
    const { code, message } = toFailure(error);
    throw code === 'fault' ? error : new FiducialError(code, `${file}: calibrants.${found[0]}: ${message}`);
  }
}
