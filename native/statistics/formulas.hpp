#pragma once

#include <bit>
#include <span>

#include "kernels/formulas.hpp"
#include "support/sample_type.hpp"

namespace fiducial::statistics {

struct IntegerSums {
#include "kernels/integer_sums.h"
};

template <bool IS_DOUBLE>
struct FloatSums {
#include "kernels/float_sums.h"
};

// The C++ side of statistics.h for one stored type.
template <typename Stored>
struct Statistics {
  using F = Formulas<Stored>;
  using sample_t = typename F::sample_t;
  using Rules = typename F::Rules;
  static constexpr bool IS_FLOAT = std::is_floating_point_v<sample_t>;
  using order_t = std::conditional_t<sizeof(sample_t) == 8, uint64_t, uint32_t>;
  using Adding = std::conditional_t<IS_FLOAT, FloatSums<sizeof(sample_t) == 8>, IntegerSums>;
  using Sums = typename Adding::Sums;

  static Sums mergeSums(Sums a, Sums b) { return Adding::mergeSums(a, b); }
  static Sums addToSums(Sums sums, sample_t sample) { return Adding::addToSums(sums, sample); }
  static uint classify(sample_t sample, uint flags, const Rules* rules, int ranges) {
    return F::classify(sample, flags, rules, ranges);
  }
  static order_t bitsOf(sample_t sample) { return std::bit_cast<order_t>(sample); }
  static sample_t fromBits(order_t bits) { return std::bit_cast<sample_t>(bits); }

#include "kernels/statistics.h"

  // NaN without samples.
  static double meanOf(const Moments& moments) {
    if constexpr (IS_FLOAT) {
      return (moments.sums.sum.high + moments.sums.sum.low) / moments.count;
    } else {
      return static_cast<double>(moments.sums.sum) / moments.count;
    }
  }

  // With the divisor n - 1. The subtraction in n·Σx² - (Σx)² comes before any rounding to a double.
  static double varianceOf(const Moments& moments) {
    if (moments.count < 2) return NAN;
    if (moments.min == moments.max) return 0;
    const double n = moments.count;
    if constexpr (IS_FLOAT) {
      const auto [sum, squares] = moments.sums;
      const auto scaled = Adding::exactProduct(n, squares.high);
      const auto squared = Adding::exactProduct(sum.high, sum.high);
      const double rest = (scaled.low - squared.low) + (n * squares.low - 2 * sum.high * sum.low);
      return std::max(0.0, (scaled.high - squared.high) + rest) / (n * (n - 1));
    } else {
      const __int128 squares = static_cast<__int128>(moments.sums.squaresHigh) << 64 | moments.sums.squaresLow;
      const __int128 sum = moments.sums.sum;
      return static_cast<double>(squares * moments.count - sum * sum) / (n * (n - 1));
    }
  }
};

// Calls `visit` with a value of the type that samples are widened to. All that lies outside the inner loops needs
// no more than these four.
template <typename Visitor>
decltype(auto) withWideType(SampleType type, Visitor&& visit) {
  if (sizeOf(type) == 8) return visit(double{});
  if (type == SampleType::Float32) return visit(float{});
  if (type == SampleType::Uint32) return visit(uint32_t{});
  return visit(int32_t{});
}

template <typename T, typename Byte>
std::span<T> viewAs(std::span<Byte> bytes) {
  return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

}  // namespace fiducial::statistics
