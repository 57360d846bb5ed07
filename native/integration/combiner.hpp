#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "integration/formulas.hpp"

namespace fiducial::integration {

// The error of a map that all frames have had, such as a background. It does not average away.
struct SharedError {
  std::span<const float> variances;  // Of each bin's signal.
  std::span<const float> shares;     // What each frame has taken of it, before its scale.
};

// Adds the frames of each group up into one pattern. A frame's scale divides its weight, so that a frame with twice
// the monitor counts twice.
class Combiner {
 public:
  static constexpr size_t kSumsInBin = 5;

  // `carried` is empty, or has the sums of one group so far, which these frames add to.
  Combiner(std::span<const uint32_t> groupOfFrame, std::vector<SharedError> shared, size_t bins,
           std::span<double> carried);

  // Frames must come in order. Gives the group's sums after its last frame, and else nothing.
  std::span<const BinSums> add(size_t frame, std::span<const BinSums> scaledSums, float scale);

 private:
  struct Totals {
    double signal = 0;
    double variance = 0;
    double divisor = 0;
    double count = 0;
    double saturated = 0;
  };

  std::span<const uint32_t> groupOfFrame_;
  std::vector<SharedError> shared_;
  std::span<double> carried_;
  std::vector<Totals> totals_;
  std::vector<BinSums> finished_;
  size_t firstFrame_ = 0;
};

}  // namespace fiducial::integration
