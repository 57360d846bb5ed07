// Warps a batch of corrected frames, which lie `stride` pixels apart. The host defines TAPS and GROUP_SIZE.
// A launch covers the rows from `top` to `bottom`, and is given their part of the table.
#include "kernels/warp_types.h"
// The formulas need the types.
#include "kernels/warp.h"

#define PLANES                                                                                                   \
  global const float* restrict value, global const float* restrict variance, global const uchar* restrict flags, \
      global float* restrict warpedValue, global float* restrict warpedVariance, global uchar* restrict warpedFlags

#define TILE_WIDTH (GROUP_SIZE < WIDEST_TILE ? GROUP_SIZE : WIDEST_TILE)

// A work-group covers a tile, so that its items find each other's taps in the cache. -1 beyond the launch's rows.
static inline int pixelOfItem(int top, int bottom, int columns) {
  const int tilesAcross = (columns + TILE_WIDTH - 1) / TILE_WIDTH;
  const int tile = get_group_id(0), item = get_local_id(0);
  const int row = top + tile / tilesAcross * (GROUP_SIZE / TILE_WIDTH) + item / TILE_WIDTH;
  const int column = tile % tilesAcross * TILE_WIDTH + item % TILE_WIDTH;
  return row < bottom && column < columns ? row * columns + column : -1;
}

kernel void interpolateFrames(PLANES, const int rows, const int columns, const uint stride, const uint frames,
                              const int top, const int bottom, global const WarpSource* restrict sources,
                              const int flagTaps) {
  const int pixel = pixelOfItem(top, bottom, columns);
  if (pixel < 0) return;
  const WarpSource source = sources[pixel - top * columns];
  float rowWeights[TAPS], columnWeights[TAPS];
  UNROLLED for (int tap = 0; tap < TAPS; ++tap) {
    rowWeights[tap] = weightOf(tap, source.rowFraction);
    columnWeights[tap] = weightOf(tap, source.columnFraction);
  }
  for (uint at = 0; at < frames * stride; at += stride) {
    const WarpFrame frame = {value + at, variance + at, flags + at, columns, rows * columns};
    const Warped warped = interpolate(frame, source, flagTaps, rowWeights, columnWeights, 1);
    warpedValue[at + pixel] = warped.value;
    warpedVariance[at + pixel] = warped.variance;
    warpedFlags[at + pixel] = warped.flags;
  }
}

kernel void redistributeFrames(PLANES, const int rows, const int columns, const uint stride, const uint frames,
                               const int top, const int bottom, global const uint* restrict starts,
                               global const WarpOverlap* restrict overlaps) {
  const int pixel = pixelOfItem(top, bottom, columns);
  if (pixel < 0) return;
  global const uint* own = starts + (pixel - top * columns);
  for (uint at = 0; at < frames * stride; at += stride) {
    const WarpFrame frame = {value + at, variance + at, flags + at, columns, rows * columns};
    const Warped warped = sumOverlaps(frame, overlaps, own[0] - starts[0], own[1] - starts[0]);
    warpedValue[at + pixel] = warped.value;
    warpedVariance[at + pixel] = warped.variance;
    warpedFlags[at + pixel] = warped.flags;
  }
}
