/** A value with its σ, both to the σ's second digit. Without a σ, the value has `decimals` places. */
export function withSigma(value: number, sigma: number | undefined, decimals = 0): string {
  if (!(sigma && sigma > 0)) return value.toFixed(decimals).replace(/^-(?=[0.]*$)/, '');
  const places = Math.max(0, Math.min(12, 1 - Math.floor(Math.log10(sigma))));
  return `${value.toFixed(places)} ± ${sigma.toFixed(places)}`;
}

export const formatEstimate = ({ value, sigma }: { value: number; sigma: number }, unit: string, scale = 1): string =>
  `${withSigma(scale * value, scale * sigma, 4)} ${unit}`;
