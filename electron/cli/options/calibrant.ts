import { InvalidArgumentError } from 'commander';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { readCalibrantFile } from '../../core/instrument/files/calibrant-file.ts';
import { siteCalibrantNamed } from '../../core/site/site-calibrants.ts';
import { siteOffer } from '../../core/site/site-file.ts';
import { anodes, wavelengthNamed } from '../../model/calibrants/anodes.ts';
import { knownCalibrantNamed } from '../../model/calibrants/calibrants.ts';
import { mixtureOf } from '../../model/calibrants/mixture.ts';
import { standards } from '../../model/calibrants/standards.ts';
import { FiducialError } from '../../model/errors.ts';
import { knownCalibrants, rarerNames, type Calibrant, type Phase } from '../../model/recipe/calibrant.ts';
import { numberFrom } from '../option-values.ts';

const commonNames = Object.keys(knownCalibrants).join(', ');

export const calibrantHelp = `${commonNames} and others, or the site file's; an SRM, as 660c; a .cif, .jcpds or .D file; a mixture, as AgBh+LaB6; or auto`;

function phaseFrom(text: string): Phase {
  const known = knownCalibrantNamed(text) ?? siteCalibrantNamed(text);
  if (known) return known;
  if (existsSync(text) || /\.(d|cif|jcpds)$/i.test(text)) return readCalibrantFile(resolve(text));
  const numbers = new Set(Object.values(standards).map(({ numbers }) => numbers[0]));
  throw new FiducialError(
    'bad-option',
    `There is no calibrant "${text}". There are ${[...siteOffer().calibrants, commonNames, ...rarerNames].join(', ')}, ` +
      `and SRM ${[...numbers].join(', ')}. Or give a .cif, .jcpds or .D file, a mixture as AgBh+LaB6, or --cell.`,
  );
}

/** A name, a file, or several of them joined by +. A file may have a + in its own name. */
export function calibrantNamed(text: string): Calibrant {
  return mixtureOf((existsSync(text) ? [text] : text.split('+').map((part) => part.trim())).map(phaseFrom));
}

/** In metres, from a number in Å or the name of a tube's line. */
export function wavelengthFrom(text: string): number {
  if (!/^\s*\p{L}/u.test(text)) return Number(`${numberFrom(0.01, 100)(text)}e-10`);
  const named = wavelengthNamed(text);
  if (named) return named;
  const elements = anodes.map(({ element }) => element).join(', ');
  throw new InvalidArgumentError(`It must be a number, a doublet as CuKa, or one line as CuKa1, of ${elements}.`);
}
