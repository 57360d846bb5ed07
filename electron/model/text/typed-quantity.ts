import { readTypedNumber, type NumberBounds } from './decimal.ts';

/** Each kind of quantity: its units, with their sizes in the first. */
const kinds: Record<string, number>[] = [
  { m: 1, cm: 1e-2, mm: 1e-3, µm: 1e-6, nm: 1e-9, Å: 1e-10, pm: 1e-12 },
  { eV: 1, keV: 1e3 },
  { '°': 1, rad: 180 / Math.PI, mrad: 0.18 / Math.PI },
  { s: 1, ms: 1e-3, µs: 1e-6, ns: 1e-9, min: 60, h: 3600 },
  { 'Å⁻¹': 1, 'nm⁻¹': 0.1 },
];

/** For the signs that few keyboards have. */
const spellings: [RegExp, string][] = [
  [/^1\/(.+)$/, '$1−1'],
  [/\^?[-−]1$/, '−1'],
  [/^(a|ang|[aå]ngstr[oö]e?ms?)(?=$|−1)/, 'å'],
  [/^microns?$/, 'μm'],
  [/^u(?=[ms]$)/, 'μ'],
  [/^(deg|degrees?|o)$/, '°'],
  [/^(sec|seconds?)$/, 's'],
  [/^pixels?$/, 'px'],
  [/^sigmas?$/, 'σ'],
  [/^counts?$/, 'adu'],
];

/** The same for every way of writing a unit. */
const plainUnit = (unit: string): string =>
  spellings.reduce(
    (text, [from, to]) => text.replace(from, to),
    unit.normalize('NFKC').toLowerCase().replace(/\s/g, ''),
  );

const numberWithUnit = /^([+\-−]?(?:\d{1,3}(?:\s\d{3})+(?!\d)|\d*)[.,]?\d*(?:e[+\-−]?\d+)?)\s*(.*)$/i;

/** A number for a field in `unit`, which may be typed with any unit of that kind, or what is wrong with it. */
export function readTypedQuantity(
  text: string,
  unit: string,
  { least = -Infinity, most = Infinity, whole = false }: NumberBounds,
): { value: number } | { problem: string } {
  const [, digits = '', typedUnit = ''] = numberWithUnit.exec(text.trim()) ?? [];
  const number = readTypedNumber(
    /^[\d.,]/.test(typedUnit.replace(/^1\/\D/, '')) ? text : digits.replace(/\s/g, ''),
    {},
  );
  if ('problem' in number) return number;

  const sizes = kinds.find((kind) => unit in kind) ?? { [unit]: 1 };
  const [own, units] = [sizes[unit] ?? 1, Object.keys(sizes)];
  const inUnit = (name: string): number =>
    name === unit ? number.value : Number(((number.value * (sizes[name] ?? 1)) / own).toPrecision(15));
  const meant = typedUnit === '' ? unit : units.find((name) => plainUnit(name) === plainUnit(typedUnit));
  if (meant === undefined) {
    const choice = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(units);
    return { problem: unit === '' ? 'It must be a number, with no unit.' : `It must be a number of ${choice}.` };
  }

  const [value, fits] = [inUnit(meant), (size: number): boolean => size >= least && size <= most];
  if (whole && !Number.isInteger(value)) return { problem: 'It must be a whole number.' };
  if (fits(value)) return { value };
  const [from, to] = [least, most].map((bound) => Number(bound.toPrecision(10)));
  const range =
    most === Infinity ? `at least ${from}` : least === -Infinity ? `at most ${to}` : `from ${from} to ${to}`;
  const [likely, ...others] = typedUnit === '' ? units.filter((name) => fits(inUnit(name))) : [];
  const advice = likely !== undefined && others.length === 0 ? ` For ${digits} ${likely}, type the unit too.` : '';
  return { problem: `It must be ${range}${unit === '°' ? unit : unit && ` ${unit}`}.${advice}` };
}
