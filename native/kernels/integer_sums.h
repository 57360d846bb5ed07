// The sum and the sum of squares of integers of up to 32 bits, both exact. Compiles as OpenCL C and as C++.

typedef struct {
  long sum;
  ulong squaresLow;  // One square of a uint32 can fill 64 bits, so their sum takes 128.
  ulong squaresHigh;
} Sums;

static inline Sums mergeSums(Sums a, Sums b) {
  const ulong low = a.squaresLow + b.squaresLow;
  const Sums sums = {a.sum + b.sum, low, a.squaresHigh + b.squaresHigh + (low < b.squaresLow)};
  return sums;
}

static inline Sums addToSums(Sums sums, long sample) {
  const Sums one = {sample, (ulong)sample * (ulong)sample, 0};
  return mergeSums(sums, one);
}
