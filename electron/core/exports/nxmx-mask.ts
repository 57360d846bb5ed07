import { MaskLayer } from '../../model/mask/pixel.ts';
import type { FramePlan } from '../base/native/file-types.ts';
import { readBitmap } from '../frames/read-mask.ts';

const [gap, user] = [1 << 0, 1 << 8];
const reasonBits = [0, 1, 2, 3, 4, 5, 6, 7].map((bit) => 1 << bit);

/**
 * Nonzero exactly where `mask` is. A pixel keeps the reasons that a source mask gives, and any other is the user's.
 * The tags in the high bits are never set, because dxtbx rejects a pixel for those too.
 */
export async function nxmxMask(mask: Uint8Array, reasons: FramePlan[] = []): Promise<Uint32Array> {
  const bits = new Uint32Array(mask.length);
  for (const plan of reasons) {
    for (const bit of reasonBits) {
      const has = await readBitmap(plan, bit);
      for (let at = 0; at < bits.length; at++) if (has[at] && mask[at]) bits[at] = (bits[at] ?? 0) | bit;
    }
  }
  for (let at = 0; at < bits.length; at++) {
    const layers = mask[at] ?? 0;
    if (layers === 0) continue;
    const known = (bits[at] ?? 0) | (layers & MaskLayer.gaps ? gap : 0);
    bits[at] = known === 0 || layers & MaskLayer.drawn ? known | user : known;
  }
  return bits;
}
