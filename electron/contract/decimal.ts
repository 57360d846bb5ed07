/** Reads a number as people type it, with a decimal point or comma. Undefined for anything else. */
export function parseDecimal(text: string): number | undefined {
  const plain = text.trim().replace(',', '.').replaceAll('\u2212', '-');
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain)) return undefined;
  const value = Number(plain);
  return Number.isFinite(value) ? value : undefined;
}
