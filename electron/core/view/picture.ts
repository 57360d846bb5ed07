import { Flag } from '../../contract/pixel.ts';
import type { Layer, Limits, Picture, ViewRequest } from '../../contract/view.ts';
import { native, type FlaggedImage } from '../native/module.ts';
import { overlayColours, packColour, rampOf } from './colours.ts';
import type { EvaluatedFrame } from './frame-evaluator.ts';

function imageOf(frame: EvaluatedFrame, layer: Layer): FlaggedImage {
  const { rows, columns, dtype } = frame.prepared.series;
  const { flags } = frame;
  // Raw values show through a mask, so that one sees what a shape covers.
  if (layer === 'raw') return { rows, columns, dtype, pixels: frame.raw, flags, hiddenFlags: Flag.error };
  const pixels = layer === 'variance' ? frame.variance : frame.value;
  return { rows, columns, dtype: 'float32', pixels, flags, hiddenFlags: 0xff };
}

const knownLimits = new WeakMap<Uint8Array, Partial<Record<Layer, Limits>>>();

function automaticLimits(image: FlaggedImage, layer: Layer): Limits {
  const known = knownLimits.get(image.flags) ?? {};
  knownLimits.set(image.flags, known);
  return (known[layer] ??= native.automaticLimits(image) ?? [0, 1]);
}

/** Only what is visible, already in colour: whole frames are too slow to send to the window. */
export function renderPicture(frame: EvaluatedFrame, request: ViewRequest): Picture {
  const { viewport, layer, scale, colourMap } = request;
  const image = imageOf(frame, layer);
  const limits = request.limits ?? automaticLimits(image, layer);
  const ramp = layer === 'flags' ? [] : rampOf(colourMap);
  const into = new Uint32Array(viewport.width * viewport.height);
  native.renderView({
    image,
    viewport,
    scale,
    low: limits[0],
    high: limits[1],
    ramp: Uint32Array.from(ramp, (colour) => packColour(colour)),
    mask: frame.prepared.maps.mask,
    ...overlayColours(layer),
    into,
  });
  return { pixels: new Uint8Array(into.buffer), limits, ramp, report: frame.report };
}
