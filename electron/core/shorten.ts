/** The first `most` warnings, then one that counts the others: "3 more " followed by `rest`. */
export function shorten(warnings: string[], most: number, rest: string): string[] {
  const more = warnings.length - most;
  return more > 0 ? [...warnings.slice(0, most), `${more} more ${rest}`] : warnings;
}
