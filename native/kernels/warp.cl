// Warps a batch of corrected frames, which lie `stride` pixels apart. The host defines TAPS and TILE_WIDTH.
#include "kernels/warp_types.h"
// The formulas need the types.
#include "kernels/warp.h"

#define PLANES                                                                                                   \
  global const float* restrict value, global const float* restrict variance, global const uchar* restrict flags, \
      global float* restrict warpedValue, global float* restrict warpedVariance, global uchar* restrict warpedFlags

// A work-group covers a tile, so that its items find each other's taps in the cache. -1 beyond the frame.
static inline int pixelOfItem(int rows, int columns) {
  const int tilesAcross = (columns + TILE_WIDTH - 1) / TILE_WIDTH;
  const int tile = get_group_id(0), item = get_local_id(0);
  const int row = tile / tilesAcross * ((int)get_local_size(0) / TILE_WIDTH) + item / TILE_WIDTH;
  const int column = tile % tilesAcross * TILE_WIDTH + item % TILE_WIDTH;
  return row < rows && column < columns ? row * columns + column : -1;
}

kernel void interpolateFrames(PLANES, const int rows, const int columns, const uint stride, const uint frames,
                              global const WarpSource* restrict sources, const int flagTaps) {
  const int pixel = pixelOfItem(rows, columns);
  if (pixel < 0) return;
  const WarpSource source = sources[pixel];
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
                               global const uint* restrict starts, global const WarpOverlap* restrict overlaps) {
  const int pixel = pixelOfItem(rows, columns);
  if (pixel < 0) return;
  for (uint at = 0; at < frames * stride; at += stride) {
    const WarpFrame frame = {value + at, variance + at, flags + at, columns, rows * columns};
    const Warped warped = sumOverlaps(frame, overlaps, starts[pixel], starts[pixel + 1]);
    warpedValue[at + pixel] = warped.value;
    warpedVariance[at + pixel] = warped.variance;
    warpedFlags[at + pixel] = warped.flags;
  }
}
