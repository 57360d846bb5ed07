// Adds a batch of frames to each pixel's totals. A work-item takes one pixel through the whole batch, so that the
// totals stay in registers and are read and written once. The host defines the types and the capitalised options.
// A launch covers `pixels` pixels from `first` on, and is given their part of the parameters and of the totals.
#include "kernels/flags.h"
#include "kernels/pixel.h"
#if IS_FLOAT
#include "kernels/float_sums.h"
#else
#include "kernels/integer_sums.h"
#endif
#include "kernels/statistics.h"

// Corrected frames have a plane of flags each; raw frames share one.
#define FLAGS_AT(at, pixel) flags[IS_CORRECTED ? (at) : first + (pixel)]

kernel void clearWords(global ulong* words, const ulong count) {
  if (get_global_id(0) < count) words[get_global_id(0)] = 0;
}

// `windows` is null, or a plane of lower and a plane of upper bounds.
kernel void addMoments(global const raw_t* restrict samples, global const uchar* restrict flags,
                       global const sample_t* restrict windows, global Moments* restrict totals,
                       const Rules rulesArgument, const uint first, const uint pixels, const uint stride,
                       const uint frames) {
  const Rules rules = rulesArgument;
  const size_t pixel = get_global_id(0);
  if (pixel >= pixels) return;
  const sample_t low = windows ? windows[pixel] : SAMPLE_MIN;
  const sample_t high = windows ? windows[pixels + pixel] : SAMPLE_MAX;
  Moments batch = {0};
#pragma unroll 4
  for (uint frame = 0; frame < frames; ++frame) {
    const size_t at = (size_t)frame * stride + first + pixel;
    const sample_t sample = samples[at];
    batch = addToMoments(batch, sample, flagsOfSample(sample, FLAGS_AT(at, pixel), IS_CORRECTED, &rules), low, high);
  }
  totals[pixel] = mergeMoments(totals[pixel], batch);
}

static inline void addKeys(global const raw_t* samples, global const uchar* flags, global const order_t* brackets,
                           global order_t* totals, const Rules* rules, size_t first, size_t pixels, uint stride,
                           uint frames, bool ofDistances) {
  const size_t pixel = get_global_id(0);
  if (pixel >= pixels) return;
  const order_t low = brackets[BRACKET_LOW * pixels + pixel];
  const order_t high = brackets[BRACKET_HIGH * pixels + pixel];
  if (low >= high) return;
  const order_t shift = brackets[BRACKET_SHIFT * pixels + pixel];
  const order_t centre = brackets[BRACKET_CENTRE * pixels + pixel];
  global const order_t* firstBins = brackets + BRACKET_FIRST_BIN * pixels;
  global uint* bins = (global uint*)(totals + EXTREME_PLANES * pixels) + (firstBins[pixel] - firstBins[0]);
  global order_t* kept = totals + pixel;
  Extremes extremes = {kept[EXTREME_LEAST * pixels], kept[EXTREME_MOST * pixels], kept[EXTREME_NEXT * pixels]};
  for (uint frame = 0; frame < frames; ++frame) {
    const size_t at = (size_t)frame * stride + first + pixel;
    const sample_t sample = samples[at];
    const uint sampleFlags = flagsOfSample(sample, FLAGS_AT(at, pixel), IS_CORRECTED, rules);
    const order_t key = ofDistances ? keyOfDistance(sample, centre) : keyOf(sample);
    extremes = addToExtremes(extremes, key, sampleFlags, low, high);
    ++bins[binOf(key, sampleFlags, low, high, shift)];
  }
  kept[EXTREME_LEAST * pixels] = extremes.least;
  kept[EXTREME_MOST * pixels] = extremes.most;
  kept[EXTREME_NEXT * pixels] = extremes.next;
}

kernel void countSamples(global const raw_t* samples, global const uchar* flags, global const order_t* brackets,
                         global order_t* totals, const Rules rulesArgument, const uint first, const uint pixels,
                         const uint stride, const uint frames) {
  const Rules rules = rulesArgument;
  addKeys(samples, flags, brackets, totals, &rules, first, pixels, stride, frames, false);
}

kernel void countDistances(global const raw_t* samples, global const uchar* flags, global const order_t* brackets,
                           global order_t* totals, const Rules rulesArgument, const uint first, const uint pixels,
                           const uint stride, const uint frames) {
  const Rules rules = rulesArgument;
  addKeys(samples, flags, brackets, totals, &rules, first, pixels, stride, frames, true);
}
