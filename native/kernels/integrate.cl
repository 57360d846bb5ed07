// Azimuthal integration of a batch of corrected frames; integration/matrix.hpp describes the method.
// The host defines GROUP_SIZE, GROUP_FRAMES, HAS_DIVISOR and PASS.
// A launch covers the tiles from `firstTile` on, and is given their part of the entries and of the ranks.
#include "kernels/integration_layout.h"

typedef float real_t;
#define FORMULA static inline
#include "kernels/integration.h"
// It needs the formulas.
#include "kernels/sum_slots.h"

#define LOADS (TILE_PIXELS / GROUP_SIZE)

static inline uint pixelAt(uint corner, uint place, uint columns) {
  return corner + ROW_OF(place) * columns + COLUMN_OF(place);
}

static inline float scatterAt(global const float* frame, global const Ranked* ranked, uint corner, uint columns) {
  const Ranked own = ranked[0];
  if (own.scale != own.scale) return own.scale;
  return scatterOf(frame[pixelAt(corner, ranked[-1].place, columns)], frame[pixelAt(corner, own.place, columns)],
                   frame[pixelAt(corner, ranked[1].place, columns)], own.ofBelow, own.ofAbove, own.scale);
}

// Replaces the valid pixels' variances by their scatter. One item for each rank of each tile of each frame.
kernel void measureScatter(global const float* restrict signal, global float* restrict variance,
                           global const Ranked* restrict allRanked, global const uint* restrict rankCounts,
                           const uint firstTile, const uint columns, const uint stride, const uint frames) {
  const uint rank = get_global_id(0) % TILE_PIXELS;
  const uint tile = firstTile + (uint)(get_global_id(0) / TILE_PIXELS) / frames;
  const size_t start = (size_t)((uint)(get_global_id(0) / TILE_PIXELS) % frames) * stride;
  const uint count = rankCounts[tile];
  if (rank >= count) return;
  const uint tilesAcross = (columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
  const uint corner = tile / tilesAcross * TILE_ROWS * columns + tile % tilesAcross * TILE_COLUMNS;
  global const Ranked* ranked = allRanked + (size_t)(tile - firstTile) * TILE_PIXELS;
  const size_t at = start + pixelAt(corner, ranked[rank].place, columns);
  if (signal[at] != signal[at]) return;
  float found = scatterAt(signal + start, ranked + rank, corner, columns);
  for (uint other = rank; !isfinite(found) && other > 0;)
    found = scatterAt(signal + start, ranked + --other, corner, columns);
  for (uint other = rank + 1; !isfinite(found) && other < count; ++other)
    found = scatterAt(signal + start, ranked + other, corner, columns);
  variance[at] = isfinite(found) ? found : 0.0f;
}

// A work-group takes one tile of GROUP_FRAMES frames, and each of its items one segment of one frame.
// `windows` is [frame][bin] and `slotSums` [slot][frame].
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void sumSegments(
    global const float* restrict divisor, global const uint* restrict tileStarts,
    global const uint* restrict segmentStarts, global const uint4* restrict quads, global const uint* restrict slots,
    global const uint* restrict segmentBins, global const Window* restrict windows, global Sums* restrict slotSums,
    const uint firstTile, const uint rows, const uint columns, const uint stride, const uint bins, const uint frames,
    const Cut cut, global const float* restrict signal, global const float* restrict variance) {
  local float2 samples[TILE_PIXELS * GROUP_FRAMES];
  local float divisors[TILE_PIXELS];

  const uint item = get_local_id(0);
  // Neighbouring work-groups share a tile, so that its entries come from memory once a batch.
  const uint frameGroups = (frames + GROUP_FRAMES - 1) / GROUP_FRAMES;
  const uint tile = firstTile + (uint)get_group_id(0) / frameGroups;
  const uint firstFrame = (uint)get_group_id(0) % frameGroups * GROUP_FRAMES;
  const uint firstQuad = segmentStarts[tileStarts[firstTile]];
  const uint firstSegment = tileStarts[tile];
  const uint endSegment = tileStarts[tile + 1];

  const uint tilesAcross = (columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
  const uint top = tile / tilesAcross * TILE_ROWS;
  const uint left = tile % tilesAcross * TILE_COLUMNS;
  if (firstSegment < endSegment) {
#pragma unroll
    for (uint load = 0; load < LOADS; ++load) {
      const uint row = (load * GROUP_SIZE + item) / TILE_COLUMNS;
      const uint column = (load * GROUP_SIZE + item) % TILE_COLUMNS;
      const uint place = PLACE_IN_TILE(row, column);
      // No entry names a pixel outside the image, so any value will do there.
      const uint at = min(top + row, rows - 1) * columns + min(left + column, columns - 1);
#pragma unroll
      for (uint f = 0; f < GROUP_FRAMES; ++f) {
        const size_t inBatch = (size_t)min(firstFrame + f, frames - 1) * stride + at;
        samples[place * GROUP_FRAMES + f] = (float2)(signal[inBatch], variance[inBatch]);
      }
      divisors[place] = HAS_DIVISOR ? divisor[at] : 1.0f;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint f = item % GROUP_FRAMES;
  const uint frame = firstFrame + f;
  if (frame >= frames) return;
  for (uint segment = firstSegment + item / GROUP_FRAMES; segment < endSegment; segment += GROUP_SIZE / GROUP_FRAMES) {
    Window window = {0, 0, 0};
    if (PASS != PASS_ALL) window = windows[(size_t)frame * bins + segmentBins[segment]];
    Sums sums = {0, 0, 0, 0, 0};
    const uint first = segmentStarts[segment] - firstQuad;
    const uint last = segmentStarts[segment + 1] - firstQuad - 1;
    // Two quads are always on their way, since few items are there to hide the wait for them.
    uint4 next = quads[first];
    uint4 afterNext = quads[min(first + 1, last)];
    for (uint quad = first; quad <= last; ++quad) {
      const uint entries[ENTRIES_PER_QUAD] = {next.x, next.y, next.z, next.w};
      next = afterNext;
      afterNext = quads[min(quad + 2, last)];
#pragma unroll
      for (uint i = 0; i < ENTRIES_PER_QUAD; ++i) {
        const uint place = PLACE_OF(entries[i]);
        const float2 sample = samples[place * GROUP_FRAMES + f];
        const Term term = {sample.x, sample.y, HAS_DIVISOR ? divisors[place] : 1.0f,
                           (float)SHARE_OF(entries[i]) * (1.0f / WHOLE_SHARE)};
        sums = addInPass(PASS, sums, term, window, cut);
      }
    }
    slotSums[(size_t)slots[segment] * frames + frame] = sums;
  }
}
