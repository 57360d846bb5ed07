// The picture's surroundings are drawn ahead in square tiles, so that a pan finds them there.
import type { Viewport } from '../../electron/contract/view.ts';
import type { Shape } from '../../electron/model/recipe.ts';

/** In the screen's pixels from the image's corner. The right and bottom edges lie outside. */
export interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const tileSide = 256;

export function areaOf({ top, left, zoom, width, height }: Viewport): Area {
  const [x, y] = [Math.round(left * zoom), Math.round(top * zoom)];
  return { left: x, top: y, right: x + width, bottom: y + height };
}

const widened = ({ left, top, right, bottom }: Area, by: number): Area => ({
  left: left - by,
  top: top - by,
  right: right + by,
  bottom: bottom + by,
});

const overlapOf = (a: Area, b: Area): Area => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

const holds = (outer: Area, inner: Area): boolean =>
  outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right && outer.bottom >= inner.bottom;

/** Whether some of `tile` lies within `reach` screen pixels of what is in sight. */
export function isNear(tile: Viewport, sight: Viewport, reach: number): boolean {
  const { left, top, right, bottom } = overlapOf(areaOf(tile), widened(areaOf(sight), reach));
  return left < right && top < bottom;
}

/** The tiles that `drawn` still lacks within `reach` screen pixels of what is in sight. All have the same zoom. */
export function missingTiles(sight: Viewport, reach: number, [rows, columns]: Shape, drawn: Viewport[]): Viewport[] {
  const { zoom } = sight;
  const image = { left: 0, top: 0, right: Math.ceil(columns * zoom), bottom: Math.ceil(rows * zoom) };
  const wanted = overlapOf(widened(areaOf(sight), reach), image);
  const areas = drawn.map(areaOf);
  const missing: Viewport[] = [];
  for (let top = wanted.top - (wanted.top % tileSide); top < wanted.bottom; top += tileSide) {
    for (let left = wanted.left - (wanted.left % tileSide); left < wanted.right; left += tileSide) {
      const needed = overlapOf({ left, top, right: left + tileSide, bottom: top + tileSide }, wanted);
      if (areas.some((area) => holds(area, needed))) continue;
      // Neighbours share a pixel, or a seam would show between them while the picture is scaled.
      const [width, height] = [Math.min(tileSide + 1, image.right - left), Math.min(tileSide + 1, image.bottom - top)];
      missing.push({ top: top / zoom, left: left / zoom, zoom, width, height });
    }
  }
  return missing;
}
