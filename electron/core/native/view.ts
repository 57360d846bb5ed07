import type { Limits, Scale, Viewport } from '../../contract/view.ts';
import type { FrameLayout, Pixels } from './file-types.ts';

export interface FlaggedImage extends FrameLayout {
  pixels: Pixels;
  flags: Uint8Array;
  /** Pixels with any of these flags have no value to show. */
  hiddenFlags: number;
}

export interface RenderRequest {
  image: FlaggedImage;
  viewport: Viewport;
  scale: Scale;
  low: number;
  high: number;
  ramp: Uint32Array;
  flagColours: Uint32Array;
  mask: Uint8Array;
  maskColours: Uint32Array;
  into: Uint32Array;
}

export interface ViewFunctions {
  /** `spans` holds pairs: a span's first pixel, and the one after its last. */
  paintMask(request: {
    mask: Uint8Array;
    layer: number;
    bitmap?: Uint8Array;
    bits?: number;
    spans?: Uint32Array;
  }): void;
  countMasked(request: { mask: Uint8Array; layers: number }): number;
  automaticLimits(image: FlaggedImage): Limits | undefined;
  renderView(request: RenderRequest): void;
}
