/** Why a pixel has no result. native/kernels/flags.h has the same bits. */
export const Flag = { masked: 1, error: 2, saturated: 4, badDark: 8, badDivisor: 16 } as const;
export type FlagName = keyof typeof Flag;

/** The bits of a mask's bytes. */
export const MaskLayer = { gaps: 1, file: 2, imported: 4, drawn: 8, errors: 16 } as const;
export type MaskLayerName = keyof typeof MaskLayer;

/** How each reason is shown, in the picture and in its legend. */
export const flagStyles: Record<FlagName, { label: string; colour: string }> = {
  masked: { label: 'Masked', colour: '#2fb5e8' },
  error: { label: 'Error value', colour: '#8d96a5' },
  saturated: { label: 'Saturated', colour: '#3dff7a' },
  badDark: { label: 'No dark value', colour: '#5b7cff' },
  badDivisor: { label: 'Divisor zero or not finite', colour: '#ff5fd0' },
};

export const maskLayerStyles: Record<MaskLayerName, { label: string; colour: string; opacity: number }> = {
  gaps: { label: 'Detector gaps', colour: '#39414d', opacity: 1 },
  file: { label: "The file's own mask", colour: '#5d6c82', opacity: 1 },
  imported: { label: 'Imported', colour: '#2fe8c4', opacity: 0.6 },
  drawn: { label: 'Drawn', colour: '#2fb5e8', opacity: 0.55 },
  errors: { label: 'Errors of the first frame', colour: '#8d96a5', opacity: 1 },
};

/** The names of the bits that are set in `value`. */
export function namesOfBits<Name extends string>(bits: Record<Name, number>, value: number): Name[] {
  return (Object.keys(bits) as Name[]).filter((name) => value & bits[name]);
}
