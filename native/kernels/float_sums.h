// The sum and the sum of squares of floats. Compiles as OpenCL C and as C++, without fused multiply-adds.
// Each sum is a pair of doubles, some 100 bits, so that a variance survives a large offset and the order of the
// terms hardly matters. The includer provides IS_DOUBLE: whether a sample's square can exceed one double.

typedef struct {
  double high;
  double low;
} Pair;

// Knuth's sum without error.
static inline Pair exactSum(double a, double b) {
  const double sum = a + b;
  const double fromB = sum - a;
  const Pair pair = {sum, (a - (sum - fromB)) + (b - fromB)};
  return pair;
}

static inline double upperHalfOf(double x) {
  const double spread = x * 134217729.0;
  return spread - (spread - x);
}

// Dekker's product without error.
static inline Pair exactProduct(double a, double b) {
  const double a1 = upperHalfOf(a);
  const double b1 = upperHalfOf(b);
  const double product = a * b;
  const Pair pair = {product, ((a1 * b1 - product) + a1 * (b - b1) + (a - a1) * b1) + (a - a1) * (b - b1)};
  return pair;
}

static inline Pair addPairs(Pair a, Pair b) {
  const Pair sum = exactSum(a.high, b.high);
  return exactSum(sum.high, sum.low + (a.low + b.low));
}

typedef struct {
  Pair sum;
  Pair squares;
} Sums;

static inline Sums mergeSums(Sums a, Sums b) {
  const Sums sums = {addPairs(a.sum, b.sum), addPairs(a.squares, b.squares)};
  return sums;
}

static inline Sums addToSums(Sums sums, double sample) {
  const Pair sum = exactSum(sums.sum.high, sample);
  const Pair squares = exactSum(sums.squares.high, sample * sample);
  const double lost = IS_DOUBLE ? squares.low + exactProduct(sample, sample).low : squares.low;
  const Sums next = {{sum.high, sums.sum.low + sum.low}, {squares.high, sums.squares.low + lost}};
  return next;
}
