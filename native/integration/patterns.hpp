#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "integration/formulas.hpp"

namespace fiducial::integration {

// What a bin yields.
enum Quantity : size_t { Intensity, Sigma, Count, kQuantityCount };
inline constexpr std::array<const char*, kQuantityCount> kQuantityNames{"intensity", "sigma", "count"};

// Intensity and sigma are NaN where a bin has no divisor to divide by.
void fillQuantity(Quantity quantity, std::span<const BinSums> sums, std::span<float> into);

// Merges the frames and sectors that belong to each row into one 1D pattern. Rows that no frame names stay NaN.
class Overview {
 public:
  Overview(std::span<const uint32_t> rowOfFrame, size_t radialBins, std::span<float> intensity);

  // Frames must come in order.
  void add(size_t frame, std::span<const BinSums> sums);

 private:
  struct Ratio {
    double signal = 0;
    double divisor = 0;
  };

  std::span<const uint32_t> rowOfFrame_;
  std::span<float> intensity_;
  std::vector<Ratio> row_;
};

// Counts the bins that no frame fills, and the frames that fill no bin.
class Emptiness {
 public:
  explicit Emptiness(size_t bins) : isFilled_(bins) {}

  void add(std::span<const BinSums> frame);
  size_t bins() const;
  size_t frames() const { return frames_; }

 private:
  std::vector<uint8_t> isFilled_;
  size_t frames_ = 0;
};

}  // namespace fiducial::integration
