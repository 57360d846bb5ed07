/** Why a pixel has no result. native/kernels/flags.h has the same bits. */
export const Flag = { masked: 1, error: 2, saturated: 4, badDark: 8, badDivisor: 16 } as const;
export type FlagName = keyof typeof Flag;

/** The bits of a mask's bytes. All rules share one. */
export const MaskLayer = {
  gaps: 1,
  file: 2,
  imported: 4,
  drawn: 8,
  errors: 16,
  defects: 32,
  shadow: 64,
  rules: 128,
} as const;
export type MaskLayerName = keyof typeof MaskLayer;

/** The layers that come with the frames, and that nothing unmasks. */
export const fixedLayers = MaskLayer.gaps | MaskLayer.file;

/** In the order in which they cover one another: the first lies on top, and the rules beneath them all. */
export const namedLayers = ['gaps', 'file', 'errors', 'defects', 'shadow', 'imported', 'drawn'] as const;

/** A layer as the user sees it: each of the recipe's rules is one, named by its index. */
export type LayerId = (typeof namedLayers)[number] | number;

/** How each reason is shown, in the picture and in its legend. */
export const flagStyles: Record<FlagName, { label: string; colour: string }> = {
  masked: { label: 'Masked', colour: '#2fb5e8' },
  error: { label: 'Error value', colour: '#8d96a5' },
  saturated: { label: 'Saturated', colour: '#3dff7a' },
  badDark: { label: 'No dark value', colour: '#5b7cff' },
  badDivisor: { label: 'Divisor zero or not finite', colour: '#ff5fd0' },
};

export interface LayerStyle {
  label: string;
  colour: string;
  opacity: number;
}

export const maskLayerStyles: Record<MaskLayerName, LayerStyle> = {
  gaps: { label: 'Detector gaps', colour: '#39414d', opacity: 1 },
  file: { label: "The file's own mask", colour: '#5d6c82', opacity: 1 },
  errors: { label: 'Errors of the first frame', colour: '#8d96a5', opacity: 1 },
  defects: { label: 'Defects', colour: '#7dff5c', opacity: 0.9 },
  shadow: { label: 'Shadow of the beam path', colour: '#7f8cff', opacity: 0.55 },
  imported: { label: 'Imported', colour: '#2fe8c4', opacity: 0.6 },
  drawn: { label: 'Drawn', colour: '#2fb5e8', opacity: 0.55 },
  rules: { label: 'Rules', colour: '#ff5fd0', opacity: 0.7 },
};

/** The names of the bits that are set in `value`. */
export function namesOfBits<Name extends string>(bits: Record<Name, number>, value: number): Name[] {
  return (Object.keys(bits) as Name[]).filter((name) => value & bits[name]);
}
