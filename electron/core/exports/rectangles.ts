export interface Region {
  top: number;
  left: number;
  height: number;
  width: number;
}

/**
 * Rectangles that cover exactly the masked pixels of a region, counted from its corner, for formats that take no
 * bitmap. A run of pixels joins the rectangle above it if both have the same columns.
 */
export function maskedRectangles(mask: Uint8Array, columns: number, region: Region): Region[] {
  const rectangles: Region[] = [];
  let above = new Map<number, Region>();
  for (let top = 0; top < region.height; top++) {
    const start = (region.top + top) * columns + region.left;
    const line = mask.subarray(start, start + region.width);
    const here = new Map<number, Region>();
    for (let left = 0; left < line.length; left++) {
      if (!line[left]) continue;
      const end = line.indexOf(0, left);
      const width = (end < 0 ? line.length : end) - left;
      let rectangle = above.get(left);
      if (rectangle?.width === width) rectangle.height++;
      else rectangles.push((rectangle = { top, left, height: 1, width }));
      here.set(left, rectangle);
      left += width;
    }
    above = here;
  }
  return rectangles;
}
