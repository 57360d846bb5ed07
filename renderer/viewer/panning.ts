// A pan leaves most of the picture as it was, so only the strips that come into sight are asked for.
import type { Patch, Picture, Rendering, ViewRequest, Viewport } from '../../electron/contract/view.ts';

type Render = (request: ViewRequest) => Promise<Picture>;

export function hasSameFields<T extends object>(a: T, b: T | undefined): boolean {
  return b !== undefined && (Object.keys({ ...a, ...b }) as (keyof T)[]).every((key) => a[key] === b[key]);
}

/** Where the old viewport lies in the new one. Both are on the same grid of screen pixels. */
function placeOf(old: Viewport, { top, left, zoom }: Viewport): Patch {
  return { ...old, x: Math.round((old.left - left) * zoom), y: Math.round((old.top - top) * zoom) };
}

function overlapOf(old: Patch, { width, height }: Viewport): Patch {
  const [x, y] = [Math.max(0, old.x), Math.max(0, old.y)];
  return { x, y, width: Math.min(width, old.x + old.width) - x, height: Math.min(height, old.y + old.height) - y };
}

function patchesAround(kept: Patch, { width, height }: Viewport): Patch[] {
  const [right, bottom] = [kept.x + kept.width, kept.y + kept.height];
  return [
    { x: 0, y: 0, width, height: kept.y },
    { x: 0, y: bottom, width, height: height - bottom },
    { ...kept, x: 0, width: kept.x },
    { ...kept, x: right, width: width - right },
  ].filter((patch) => patch.width > 0 && patch.height > 0);
}

/** Copies `part` of a block of pixels that lies at `place`. */
function copy(block: Uint8Array, place: Patch, part: Patch, into: Uint8Array, width: number): void {
  for (let y = part.y; y < part.y + part.height; y++) {
    const start = 4 * ((y - place.y) * place.width + part.x - place.x);
    into.set(block.subarray(start, start + 4 * part.width), 4 * (y * width + part.x));
  }
}

export function reusingLastPicture(render: Render): Render {
  let last: { request: ViewRequest; picture: Picture } | undefined;

  async function panned(request: ViewRequest): Promise<Picture | undefined> {
    const { viewport } = request;
    const before = last;
    if (before?.request.viewport.zoom !== viewport.zoom) return undefined;
    if (!hasSameFields(request, { ...before.request, viewport })) return undefined;
    const old = placeOf(before.request.viewport, viewport);
    const kept = overlapOf(old, viewport);
    if (kept.width <= 0 || kept.height <= 0) return undefined;
    const only = patchesAround(kept, viewport);
    const fresh = await render({ ...request, only });
    // A map's file may have been replaced meanwhile.
    if (fresh.version !== before.picture.version) return undefined;

    const joined = (earlier: Rendering, strips: Rendering): Rendering => {
      const pixels = new Uint8Array(4 * viewport.width * viewport.height);
      copy(earlier.pixels, old, kept, pixels, viewport.width);
      let start = 0;
      for (const patch of only) {
        copy(strips.pixels.subarray(start), patch, patch, pixels, viewport.width);
        start += 4 * patch.width * patch.height;
      }
      return { pixels, numbers: strips.numbers };
    };
    const { picture } = before;
    return { ...picture, ...joined(picture, fresh), raw: picture.raw && fresh.raw && joined(picture.raw, fresh.raw) };
  }

  return async (request) => {
    const picture = (await panned(request)) ?? (await render(request));
    last = { request, picture };
    return picture;
  };
}
