// What a pixel gathers over a series. This compiles as OpenCL C and, inside a class template, as C++.
// Every total starts as zero bytes, and totals of any frames merge in any order.
// The includer provides pixel.h, integer_sums.h or float_sums.h, and:
//   order_t            an unsigned integer as wide as sample_t
//   bitsOf, fromBits   the casts between the two that keep the bits

typedef struct {
  Sums sums;
  sample_t min;  // These two mean nothing while the count is zero.
  sample_t max;
  uint count;
  uint saturated;
  uint error;
  uint outside;  // Valid, but not within the pixel's window.
} Moments;

static inline Moments mergeMoments(Moments a, Moments b) {
  const Moments moments = {mergeSums(a.sums, b.sums),
                           b.count && (!a.count || b.min < a.min) ? b.min : a.min,
                           b.count && (!a.count || b.max > a.max) ? b.max : a.max,
                           a.count + b.count,
                           a.saturated + b.saturated,
                           a.error + b.error,
                           a.outside + b.outside};
  return moments;
}

// A corrected sample comes with its flags. A raw one has only those of its pixel so far.
static inline uint flagsOfSample(sample_t sample, uint flags, int isCorrected, const Rules* rules) {
  return isCorrected ? flags : flags | classify(sample, flags, rules, MAX_ERROR_RANGES);
}

static inline Moments addToMoments(Moments moments, sample_t sample, uint flags, sample_t low, sample_t high) {
  const int isTaken = !flags & (sample >= low) & (sample <= high);
  moments.sums = addToSums(moments.sums, isTaken ? sample : 0);
  moments.min = isTaken & (!moments.count | (sample < moments.min)) ? sample : moments.min;
  moments.max = isTaken & (!moments.count | (sample > moments.max)) ? sample : moments.max;
  moments.count += isTaken;
  moments.saturated += (flags & FLAG_SATURATED) != 0;
  moments.error += (flags & FLAG_ERROR) != 0;
  moments.outside += !flags & !isTaken;
  return moments;
}

// A median is found among keys: unsigned integers that are in the order of the samples.
#define KEY_SIGN ((order_t)1 << (8 * sizeof(order_t) - 1))

static inline order_t keyOf(sample_t sample) {
  // Adding zero turns -0 into 0.
  const order_t bits = bitsOf(sample + (sample_t)0);
  if (IS_FLOAT) return bits & KEY_SIGN ? ~bits : bits | KEY_SIGN;
  return (sample_t)-1 > (sample_t)0 ? bits : bits ^ KEY_SIGN;
}

static inline sample_t sampleOfKey(order_t key) {
  if (IS_FLOAT) return fromBits(key & KEY_SIGN ? key ^ KEY_SIGN : ~key);
  return fromBits((sample_t)-1 > (sample_t)0 ? key : key ^ KEY_SIGN);
}

// Between integers, this is the distance itself.
static inline order_t keyOfDistance(sample_t sample, order_t centreKey) {
  const order_t key = keyOf(sample);
  if (!IS_FLOAT) return key > centreKey ? key - centreKey : centreKey - key;
  const sample_t centre = sampleOfKey(centreKey);
  return keyOf(sample > centre ? sample - centre : centre - sample);
}

// A pass for the median counts each pixel's keys from `low` to `high` in bins of 2^shift keys.
// These are the planes that it is given, and the planes that it gathers before the bins.
enum { BRACKET_LOW, BRACKET_HIGH, BRACKET_SHIFT, BRACKET_FIRST_BIN, BRACKET_CENTRE, BRACKET_PLANES };
enum { EXTREME_LEAST, EXTREME_MOST, EXTREME_NEXT, EXTREME_PLANES };
// A pixel's bins.
enum { BIN_BELOW, BIN_IGNORED, BIN_INSIDE };

static inline uint binOf(order_t key, uint flags, order_t low, order_t high, order_t shift) {
  const uint inside = (uint)BIN_INSIDE + (uint)((key - low) >> shift);
  return (flags != 0) | (key > high) ? (uint)BIN_IGNORED : key < low ? (uint)BIN_BELOW : inside;
}

// The least and the most key in the bracket, and the next one above it. The two minima are kept inverted, so that
// all three start at zero and merge by maximum.
typedef struct {
  order_t least;
  order_t most;
  order_t next;
} Extremes;

static inline order_t largerKey(order_t a, order_t b) { return a > b ? a : b; }

static inline Extremes addToExtremes(Extremes extremes, order_t key, uint flags, order_t low, order_t high) {
  const int isInside = (flags == 0) & (key >= low) & (key <= high);
  const int isAbove = (flags == 0) & (key > high);
  const Extremes next = {largerKey(extremes.least, isInside ? ~key : 0), largerKey(extremes.most, isInside ? key : 0),
                         largerKey(extremes.next, isAbove ? ~key : 0)};
  return next;
}
