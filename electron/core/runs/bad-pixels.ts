import { MaskLayer } from '../../model/mask/pixel.ts';

/** The other layers belong to the detector's model or to the experiment, and do not say that a pixel is bad. */
const defectLayers = MaskLayer.file | MaskLayer.imported | MaskLayer.errors | MaskLayer.defects;

/** 1 where a pixel outside the gaps is masked as a defect, or has a nonzero value in `errors`. */
export function badPixels(mask: Uint8Array, errors?: ArrayLike<number>): Uint8Array {
  const bad = new Uint8Array(mask.length);
  for (let i = 0; i < mask.length; i++) {
    const layers = mask[i] ?? 0;
    if ((layers & defectLayers || errors?.[i]) && !(layers & MaskLayer.gaps)) bad[i] = 1;
  }
  return bad;
}
