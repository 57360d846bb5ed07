// What Fiducial adds in a comment to a file whose format has no word for it, so that it reads the file back exactly.
import { parseDecimal } from '../../../model/text/decimal.ts';

const names = [
  ...['rows', 'columns', 'pixel1', 'pixel2', 'flipped', 'parallax'],
  ...['acrossx', 'acrossy', 'acrossz'],
] as const;
/** `flipped` and `parallax` are 0 or 1. `across` is the laboratory's horizontal axis, in the file's own frame. */
export type Remarks = Partial<Record<(typeof names)[number], number>> & { material?: string };

const key = 'Fiducial_detector';

/** Two words, which is all that ImageD11 takes on a line. */
export function formatRemarks(remarks: Remarks): string {
  const pairs = Object.entries<number | string | undefined>(remarks).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${String(value).replace(/[^\w.+-]/g, '')}`,
  );
  return `${key} ${pairs.join(',')}`;
}

/** Undefined for a file that Fiducial did not write. */
export function remarksIn(text: string): Remarks | undefined {
  const [, written] = new RegExp(`${key}\\s+(\\S+)`, 'i').exec(text) ?? [];
  if (written === undefined) return undefined;
  const values = new Map(
    [...written.matchAll(/(\w+)=([^,]*)/g)].map(([, name = '', value = '']) => [name.toLowerCase(), value]),
  );
  const numbers = Object.fromEntries(names.map((name) => [name, parseDecimal(values.get(name) ?? '')]));
  return { ...numbers, material: values.get('material') };
}

export const remarkedShape = ({ rows, columns }: Remarks = {}): [number, number] | undefined =>
  rows && columns ? [rows, columns] : undefined;
