// The lines of a CrystFEL geometry file, sorted by what they speak of.
import type { FiducialError } from '../../../../model/errors.ts';
import type { Vector } from '../../../../model/geometry/vector.ts';
import { parseDecimal } from '../../../../model/text/decimal.ts';
import { faultAt, faultIn, quoted } from '../faults.ts';
import { requireFewPanels } from './described.ts';

const olderNames: Partial<Record<string, string>> = {
  ...{ mask: 'mask0_data', mask_file: 'mask0_file', mask_good: 'mask0_goodbits', mask_bad: 'mask0_badbits' },
};

/** The settings of a panel, of a bad region, or of the whole file. */
export class Section {
  constructor(
    private readonly file: string,
    readonly name: string,
    readonly entries = new Map<string, { value: string; line: number }>(),
  ) {}

  refuse(key: string, cause: string): FiducialError {
    const line = this.entries.get(key)?.line;
    return line === undefined ? faultIn(this.file, cause) : faultAt(this.file, line, cause);
  }

  text(key: string): string | undefined {
    return this.entries.get(key)?.value;
  }

  required(key: string): string {
    const text = this.text(key);
    if (text === undefined) throw this.refuse(key, `has no ${key} for “${this.name}”`);
    return text;
  }

  optionalNumber(key: string): number | undefined {
    return this.entries.has(key) ? this.number(key) : undefined;
  }

  number(key: string): number {
    const text = this.required(key);
    const value = /^0x[\da-f]+$/i.test(text) ? Number(text) : parseNumber(text);
    if (value === undefined)
      throw this.refuse(key, `${key} should be a number with a decimal point, and is ${quoted(text)}`);
    return value;
  }

  index(key: string): number {
    const value = this.number(key);
    if (!Number.isInteger(value) || value < 0 || value > 2 ** 31) {
      throw this.refuse(key, `${key} should count pixels from 0, and is ${value}`);
    }
    return value;
  }

  /** As in `-0.01x +y`. */
  direction(key: string): Vector {
    const text = this.required(key).replace(/\s/g, '').replaceAll('\u2212', '-');
    const terms = [...text.matchAll(/([+-]|^)((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)?([xyz])/giy)];
    if (terms.length === 0 || terms.map(([term]) => term).join('') !== text) {
      throw this.refuse(key, `${key} should be a direction such as +0.01x -1.0y, and is ${quoted(this.required(key))}`);
    }
    const along = (axis: string): number =>
      terms.reduce(
        (sum, [, sign, size = '1', named]) => sum + (named?.toLowerCase() === axis ? Number(`${sign}${size}`) : 0),
        0,
      );
    return [along('x'), along('y'), along('z')];
  }
}

/** CrystFEL stops reading a number at a comma, so a file that has one does not mean what it seems to. */
export const parseNumber = (text: string): number | undefined => (text.includes(',') ? undefined : parseDecimal(text));

export interface Sections {
  whole: Section;
  panels: Section[];
  regions: Section[];
}

export const looksLikeCrystfel = (text: string): boolean => /^[^;=\n]*\/(min_fs|corner_x|fs)\s*=/m.test(text);

/** A line without a panel's name holds for the panels that are first named after it. */
export function sectionsOf(text: string, file: string): Sections {
  const whole = new Section(file, 'the detector');
  const named = new Map<string, Section>();
  const defaults = new Map(whole.entries);
  const isRegion = (name: string): boolean => name.startsWith('bad');
  let panels = 0;
  text.split('\n').forEach((written, index) => {
    const content = (written.split(';', 1)[0] ?? '').trim();
    if (content === '') return;
    const equals = content.indexOf('=');
    if (equals < 1) throw faultAt(file, index + 1, `${quoted(content)} is not of the form name = value`);
    const entry = { value: content.slice(equals + 1).trim(), line: index + 1 };
    const [first = '', second] = content
      .slice(0, equals)
      .split('/', 2)
      .map((word) => word.trim());
    const key = olderNames[second ?? first] ?? second ?? first;
    if (second === undefined) {
      whole.entries.set(key, entry);
      if (!/^(rigid_)?group_/.test(key)) defaults.set(key, entry);
      return;
    }
    if (!named.has(first)) {
      if (!isRegion(first)) requireFewPanels(++panels, file);
      named.set(first, new Section(file, first, new Map(isRegion(first) ? [] : defaults)));
    }
    named.get(first)?.entries.set(key, entry);
  });
  const sections = [...named.values()];
  return {
    whole,
    panels: sections.filter(({ name }) => !isRegion(name)),
    regions: sections.filter(({ name }) => isRegion(name)),
  };
}
