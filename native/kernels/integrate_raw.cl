// Azimuthal integration straight from raw frames, where a pixel's variance follows from its signal alone. Local memory
// then holds a tile of four frames, and no corrected frame is written. The sums are those of integrate.cl, to the bit.
// The host defines the types, GROUP_SIZE, ERROR_RANGES, COUNTS_PHOTONS, HAS_DARK, HAS_DIVISOR and PASS.
#include "kernels/flags.h"
#include "kernels/integration_layout.h"
#include "kernels/pixel.h"

#undef real_t
#define real_t float
#define FORMULA static inline
#include "kernels/integration.h"
// It needs the formulas.
#include "kernels/sum_slots.h"

#define LOADS (TILE_PIXELS / GROUP_SIZE)
#define LOADS_TOGETHER 4
#define EACH_FRAME _Pragma("unroll") for (uint f = 0; f < RAW_GROUP_FRAMES; ++f)

static inline float varianceOfSignal(float signal, Noise noise) {
  return as_uint(signal) == SATURATED_NAN ? noise.ifSaturated : noiseOf(signal, signal, noise);
}

// Exact, as the last bit of 8.0f is one step of a share, and quicker than a conversion.
static inline float shareOf(uint entry) { return as_float(as_uint(8.0f) | SHARE_OF(entry)) - 8.0f; }

// Nearly always, one test of the four frames' samples shows them all to be valid and exact as floats.
static inline float4 signalsOf(const sample_t* raw, uint fixedFlags, float dark, const Rules* rules) {
  bool isPlain = fixedFlags == 0;
  EACH_FRAME isPlain &= (raw[f] >= rules->plainLow) & (raw[f] <= rules->plainHigh);
  float signal[RAW_GROUP_FRAMES];
  EACH_FRAME signal[f] = smallSignalOf(raw[f], dark);
  if (!isPlain) {
    EACH_FRAME {
      const uint flags = fixedFlags | classify(raw[f], fixedFlags, rules, ERROR_RANGES);
      signal[f] = valueOf(signalOf(raw[f], dark), 1.0f, flags);
    }
  }
  return (float4)(signal[0], signal[1], signal[2], signal[3]);
}

// Nearly all segments have only valid pixels, whose divisors and shares add up alike in all frames. False for others.
static inline bool sumAsValid(global const uint4* restrict quads, uint first, uint last, local const float4* signals,
                              local const float* divisors, Noise noise, Sums* sums) {
  // The next two quads are always on their way, since few items are there to hide the wait for them.
  uint4 next = quads[first];
  uint4 afterNext = quads[min(first + 1, last)];
  for (uint quad = first; quad <= last; quad += 2) {
    // Beyond the last quad, its pixels come again with no share.
    const uint4 second = afterNext & (quad < last ? ~0u : ~0u << SHARE_BITS);
    const uint entries[2 * ENTRIES_PER_QUAD] = {next.x, next.y, next.z, next.w, second.x, second.y, second.z, second.w};
    next = quads[min(quad + 2, last)];
    afterNext = quads[min(quad + 3, last)];
#pragma unroll
    for (uint i = 0; i < 2 * ENTRIES_PER_QUAD; ++i) {
      const float4 four = signals[PLACE_OF(entries[i])];
      const float signal[RAW_GROUP_FRAMES] = {four.x, four.y, four.z, four.w};
      const float divisor = HAS_DIVISOR ? divisors[PLACE_OF(entries[i])] : 1.0f;
      EACH_FRAME {
        const float variance = COUNTS_PHOTONS ? fmax(signal[f], noise.floor) : noiseOf(signal[f], signal[f], noise);
        const Term term = {signal[f], variance, divisor, shareOf(entries[i])};
        sums[f] = addTerm(sums[f], term);
      }
    }
  }
  EACH_FRAME {
    sums[f].divisor = sums[0].divisor;
    sums[f].count = sums[0].count;
  }
  return isfinite(sums[0].signal + sums[1].signal + sums[2].signal + sums[3].signal);
}

// A work-group takes one tile of four frames, and each of its items one segment of all four.
// `windows` is [frame][bin] and `slotSums` [slot][frame], with the frames rounded up to whole groups.
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void sumSegments(
    global const float* restrict divisor, global const uint* restrict tileStarts,
    global const uint* restrict segmentStarts, global const uint4* restrict quads, global const uint* restrict slots,
    global const uint* restrict segmentBins, global const Window* restrict windows, global float4* restrict slotSums,
    const uint firstTile, const uint rows, const uint columns, const uint stride, const uint bins, const uint frames,
    const Cut cut, global const raw_t* restrict raw, global const uchar* restrict fixedFlags,
    // cppcheck-suppress passedByValue
    global const float* restrict dark, const Rules rulesArgument, const Noise noise) {
  local float4 signals[TILE_PIXELS];
  local float divisors[HAS_DIVISOR ? TILE_PIXELS : 1];

  const Rules rules = rulesArgument;
  const uint item = get_local_id(0);
  // Neighbouring work-groups share a tile, so that its entries come from memory once a batch.
  const uint frameGroups = (frames + RAW_GROUP_FRAMES - 1) / RAW_GROUP_FRAMES;
  const uint tile = firstTile + (uint)get_group_id(0) / frameGroups;
  const uint frameGroup = (uint)get_group_id(0) % frameGroups;
  const uint firstQuad = segmentStarts[tileStarts[firstTile]];
  const uint firstSegment = tileStarts[tile];
  const uint endSegment = tileStarts[tile + 1];
  uint frameOf[RAW_GROUP_FRAMES];
  EACH_FRAME frameOf[f] = min(frameGroup * RAW_GROUP_FRAMES + f, frames - 1);

  const uint tilesAcross = (columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
  const uint top = tile / tilesAcross * TILE_ROWS;
  const uint left = tile % tilesAcross * TILE_COLUMNS;
  if (firstSegment < endSegment) {
    for (uint first = 0; first < LOADS; first += LOADS_TOGETHER) {
      // All loads come first, so that they are in flight together.
      sample_t samples[LOADS_TOGETHER][RAW_GROUP_FRAMES];
      uint flags[LOADS_TOGETHER];
      float darks[LOADS_TOGETHER], own[LOADS_TOGETHER];
#pragma unroll
      for (uint load = 0; load < LOADS_TOGETHER; ++load) {
        const uint pixel = (first + load) * GROUP_SIZE + item;
        // No entry names a pixel outside the image, so any value will do there.
        const uint at =
            min(top + pixel / TILE_COLUMNS, rows - 1) * columns + min(left + pixel % TILE_COLUMNS, columns - 1);
        EACH_FRAME samples[load][f] = (raw + (size_t)frameOf[f] * stride)[at];
        flags[load] = fixedFlags[at];
        darks[load] = HAS_DARK ? dark[at] : 0.0f;
        own[load] = HAS_DIVISOR ? divisor[at] : 1.0f;
      }
#pragma unroll
      for (uint load = 0; load < LOADS_TOGETHER; ++load) {
        const uint pixel = (first + load) * GROUP_SIZE + item;
        const uint place = PLACE_IN_TILE(pixel / TILE_COLUMNS, pixel % TILE_COLUMNS);
        signals[place] = signalsOf(samples[load], flags[load], darks[load], &rules);
        if (HAS_DIVISOR) divisors[place] = own[load];
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint segment = firstSegment + item; segment < endSegment; segment += GROUP_SIZE) {
    const uint first = segmentStarts[segment] - firstQuad;
    const uint last = segmentStarts[segment + 1] - firstQuad - 1;
    const Sums none = {0, 0, 0, 0, 0};
    Sums sums[RAW_GROUP_FRAMES] = {none, none, none, none};
    if (PASS != PASS_ALL || !sumAsValid(quads, first, last, signals, divisors, noise, sums)) {
      const Window open = {0, 0, 0};
      Window window[RAW_GROUP_FRAMES];
      EACH_FRAME {
        sums[f] = none;
        window[f] = PASS == PASS_ALL ? open : windows[(size_t)frameOf[f] * bins + segmentBins[segment]];
      }
      for (uint quad = first; quad <= last; ++quad) {
        const uint4 next = quads[quad];
        const uint entries[ENTRIES_PER_QUAD] = {next.x, next.y, next.z, next.w};
#pragma unroll
        for (uint i = 0; i < ENTRIES_PER_QUAD; ++i) {
          const float4 four = signals[PLACE_OF(entries[i])];
          const float signal[RAW_GROUP_FRAMES] = {four.x, four.y, four.z, four.w};
          const float own = HAS_DIVISOR ? divisors[PLACE_OF(entries[i])] : 1.0f;
          EACH_FRAME {
            const Term term = {signal[f], varianceOfSignal(signal[f], noise), own, shareOf(entries[i])};
            sums[f] = addInPass(PASS, sums[f], term, window[f], cut);
          }
        }
      }
    }
    // Each item writes somewhere else, so few wide stores cost far less than many narrow ones.
    global float4* into = slotSums + ((size_t)slots[segment] * frameGroups + frameGroup) * SUMS_PER_BIN;
    into[0] = (float4)(sums[0].signal, sums[0].variance, sums[0].divisor, sums[0].count);
    into[1] = (float4)(sums[0].saturated, sums[1].signal, sums[1].variance, sums[1].divisor);
    into[2] = (float4)(sums[1].count, sums[1].saturated, sums[2].signal, sums[2].variance);
    into[3] = (float4)(sums[2].divisor, sums[2].count, sums[2].saturated, sums[3].signal);
    into[4] = (float4)(sums[3].variance, sums[3].divisor, sums[3].count, sums[3].saturated);
  }
}
