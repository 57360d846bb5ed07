#pragma once

#include <cmath>
#include <cstring>
#include <span>
#include <vector>

#include "integration/formulas.hpp"

namespace fiducial::integration {

// Takes bins through the rounds of sigma clipping. It keeps its room from one call to the next.
class ClippingRounds {
 public:
  // `sums` come in with all valid pixels and go out with those that are kept. `runPass(pass, windows)` gives the sums
  // of one pass over the same bins. The scatter has a pass of its own, about the mean: in floats, a difference of
  // squares would not survive an outlier.
  template <typename RunPass>
  void run(std::span<BinSums> sums, const RunPass& runPass) {
    windows_.assign(sums.size(), {0, INFINITY, 0});
    isSettled_.assign(sums.size(), 0);
    size_t unsettled = sums.size();
    for (int round = 0; round < kMostRounds && unsettled > 0; ++round) {
      for (size_t i = 0; i < sums.size(); ++i) windows_[i].mean = sums[i].signal / sums[i].divisor;
      const BinSums* scatter = runPass(PASS_SCATTER, std::span<const BinWindow>(windows_));
      for (size_t i = 0; i < sums.size(); ++i) {
        windows_[i].centre = windows_[i].mean;
        windows_[i].spread = std::sqrt(scatter[i].variance / scatter[i].divisor);
      }
      const BinSums* kept = runPass(PASS_KEPT, std::span<const BinWindow>(windows_));
      // A settled bin is left alone, so its result does not depend on which others are clipped with it.
      for (size_t i = 0; i < sums.size(); ++i) {
        if (isSettled_[i]) continue;
        unsettled -= isSettled_[i] = std::memcmp(&sums[i], &kept[i], sizeof(BinSums)) == 0;
        sums[i] = kept[i];
      }
    }
  }

 private:
  static constexpr int kMostRounds = 5;

  std::vector<BinWindow> windows_;
  std::vector<uint8_t> isSettled_;
};

}  // namespace fiducial::integration
