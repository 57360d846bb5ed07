// A mask as shapes, for formats that take no bitmap.
export interface Region {
  top: number;
  left: number;
  height: number;
  width: number;
}

/** Rectangles that lie one below the other, each touching the next. */
export interface Patch {
  steps: [Region, ...Region[]];
  pixels: number;
}

/** Beyond these, a program takes minutes over its shapes, and the file is megabytes of text. */
export const shapeLimits = { patches: 20_000, steps: 50_000 };

type Joins = (above: Region, left: number, width: number) => boolean;
export const sameColumns: Joins = (above, left, width) => above.left === left && above.width === width;
export const overlapping: Joins = (above, left, width) => above.left < left + width && left < above.left + above.width;

/** Covers exactly the masked pixels of a region, counted from its corner. A run of pixels may join the patch above it. */
function* patchesIn(mask: Uint8Array, columns: number, region: Region, joins: Joins): Generator<Patch> {
  const lastOf = ({ steps }: Patch): Region => steps.at(-1) ?? steps[0];
  let above: Patch[] = [];
  for (let top = 0; top < region.height; top++) {
    const start = (region.top + top) * columns + region.left;
    const line = mask.subarray(start, start + region.width);
    const here: Patch[] = [];
    let next = 0;
    for (let left = 0; left < line.length; left++) {
      if (!line[left]) continue;
      let width = 1;
      while (line[left + width]) width++;
      let patch = above[next];
      for (; patch && lastOf(patch).left + lastOf(patch).width <= left; patch = above[++next]) yield patch;
      if (patch && joins(lastOf(patch), left, width)) {
        if (sameColumns(lastOf(patch), left, width)) lastOf(patch).height++;
        else patch.steps.push({ top, left, height: 1, width });
        patch.pixels += width;
        next++;
      } else {
        patch = { steps: [{ top, left, height: 1, width }], pixels: width };
      }
      here.push(patch);
      left += width;
    }
    yield* above.slice(next);
    above = here;
  }
  yield* above;
}

export interface Patches {
  /** For each region, from its top left on. */
  patches: Patch[][];
  /** How many masked pixels lie in the patches that were too many. Those are the smallest. */
  leftOut: number;
}

export function maskedPatches(mask: Uint8Array, columns: number, regions: Region[], joins: Joins): Patches {
  let kept: { patch: Patch; region: number }[] = [];
  let [masked, least] = [0, 0];
  const keepLargest = (): void => {
    let steps = 0;
    const fitting = kept
      .sort((a, b) => b.patch.pixels - a.patch.pixels)
      .filter(({ patch }, rank) => rank < shapeLimits.patches && (steps += patch.steps.length) <= shapeLimits.steps);
    if (fitting.length < kept.length) least = fitting.at(-1)?.patch.pixels ?? 0;
    kept = fitting;
  };
  regions.forEach((box, region) => {
    for (const patch of patchesIn(mask, columns, box, joins)) {
      masked += patch.pixels;
      if (patch.pixels > least && kept.push({ patch, region }) > 4 * shapeLimits.patches) keepLargest();
    }
  });
  keepLargest();
  const patches = regions.map((): Patch[] => []);
  kept.sort(
    (
      {
        patch: {
          steps: [a],
        },
      },
      {
        patch: {
          steps: [b],
        },
      },
    ) => a.top - b.top || a.left - b.left,
  );
  for (const { patch, region } of kept) patches[region]?.push(patch);
  return { patches, leftOut: kept.reduce((rest, { patch }) => rest - patch.pixels, masked) };
}

export function maskedRectangles(
  mask: Uint8Array,
  columns: number,
  regions: Region[],
): { rectangles: Region[][]; leftOut: number } {
  const { patches, leftOut } = maskedPatches(mask, columns, regions, sameColumns);
  return { rectangles: patches.map((own) => own.map(({ steps }) => steps[0])), leftOut };
}
