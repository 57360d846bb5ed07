#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "integration/formulas.hpp"

namespace fiducial::integration {

// What a bin yields.
enum Quantity : size_t { Intensity, Sigma, Count, Saturated, SignalVariance, kQuantityCount };
inline constexpr std::array<const char*, kQuantityCount> kQuantityNames{"intensity", "sigma", "count", "saturated",
                                                                        "signalVariance"};

// How a bin's sums become its numbers.
struct BinRules {
  // No sigma is less than that of this signal in one pixel, because a fit cannot take a sigma of 0 as a weight.
  float oneCount = 0;
  // Leaving out more than this share of a bin's pixels, which are its brightest, would bias it.
  float mostSaturated = 1;
  // Above 1 where neighbouring pixels share their noise.
  float covarianceFactor = 1;

  bool isBiased(double saturated, double count) const { return saturated > mostSaturated * (saturated + count); }
};

// Intensity and sigma are NaN where a bin has no divisor to divide by, or where saturation would bias it.
void fillQuantity(Quantity quantity, std::span<const BinSums> sums, const BinRules& rules, std::span<float> into);

// Merges the frames and sectors that belong to each row into one 1D pattern. Rows that no frame names stay NaN.
class Overview {
 public:
  Overview(std::span<const uint32_t> rowOfFrame, size_t radialBins, std::span<float> intensity);

  // Frames must come in order.
  void add(size_t frame, std::span<const BinSums> sums, const BinRules& rules);

 private:
  struct Ratio {
    double signal = 0;
    double divisor = 0;
    double count = 0;
    double saturated = 0;
  };

  std::span<const uint32_t> rowOfFrame_;
  std::span<float> intensity_;
  std::vector<Ratio> row_;
};

// Counts the bins that no frame fills, the frames that fill no bin, and what saturation leaves without a value.
class Gaps {
 public:
  explicit Gaps(size_t bins) : states_(bins) {}

  void add(std::span<const BinSums> frame, const BinRules& rules);
  // For each bin: 1 if any frame has filled it, and 2 if it was saturated in any.
  std::span<const uint8_t> states() const { return states_; }
  size_t emptyBins() const;
  size_t emptyFrames() const { return emptyFrames_; }
  // In any frame, and with any such bin.
  size_t saturatedBins() const;
  size_t saturatedFrames() const { return saturatedFrames_; }

 private:
  static constexpr uint8_t kFilled = 1;
  static constexpr uint8_t kSaturated = 2;

  std::vector<uint8_t> states_;
  size_t emptyFrames_ = 0;
  size_t saturatedFrames_ = 0;
};

}  // namespace fiducial::integration
