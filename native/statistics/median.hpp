#pragma once

#include "statistics/pass.hpp"
#include "support/buffer.hpp"

namespace fiducial::statistics {

// A pixel's two middle samples, which are one and the same if it has an odd number. NaN if it has none.
struct Middle {
  double lower;
  double upper;

  double median() const { return (lower + upper) / 2; }
};

// Both are exact. `moments` are those of the same samples, which bound the search.
Buffer<Middle> findMiddles(const Samples& samples, std::span<const std::byte> moments);
// Of the samples' distances from the lower of `middles`.
Buffer<Middle> findMiddleDistances(const Samples& samples, std::span<const std::byte> moments,
                                   std::span<const Middle> middles);

}  // namespace fiducial::statistics
