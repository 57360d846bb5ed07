#pragma once

#include "view/view.hpp"

// Masks that follow from an image's values. Each function writes 1 or 0 for every pixel.
namespace fiducial::cpu {

// Marks values below `low` or above `high`, or with `inside` the others. NaN and hidden pixels are never marked.
void markByValue(const Image& image, double low, double high, bool inside, std::span<uint8_t> into);

struct RingedImage {
  std::span<const float> value;  // NaN where there is none.
  std::span<const float> variance;
  std::span<const float> twoTheta;
  double ringWidth = 0;  // In radians.
};

// Marks pixels that lie more than `sigmas` from their ring's median. Sigma is the ring's robust spread, and never less
// than the counting error of the ring or of the pixel, so that single photons in a sparse frame are not outliers.
void markRingOutliers(const RingedImage& image, double sigmas, std::span<uint8_t> into);

}  // namespace fiducial::cpu
