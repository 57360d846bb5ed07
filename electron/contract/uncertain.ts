/** A value with its σ, both to the σ's second digit. Without a σ, the value has `decimals` places. */
export function withSigma(value: number, sigma: number | undefined, decimals: number): string {
  if (!sigma) return value.toFixed(decimals).replace(/^-(?=[0.]*$)/, '');
  const places = Math.max(0, Math.min(10, 1 - Math.floor(Math.log10(sigma))));
  return `${value.toFixed(places)} ± ${sigma.toFixed(places)}`;
}
