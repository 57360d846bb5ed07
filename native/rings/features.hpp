#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "support/job_control.hpp"

namespace fiducial::rings {

// A point on a bright line, or a bright spot, in pixels from the image's outer corner.
struct Feature {
  float row;
  float column;
  float normalRow;  // Across the line. Both are zero for a spot.
  float normalColumn;
  float significance;  // In standard deviations of the local noise.
};

// Gives the highest valid value to each NaN pixel whose flags have one of `bits`. A ring with a flat top still has
// its middle in the right place, where one with a hole would seem to be missing.
void fillSaturated(std::span<float> image, std::span<const uint8_t> flags, uint8_t bits);

// Sets to NaN each row and column that holds one value throughout, as a gap does that no mask names.
void clearBlankLines(std::span<float> image, size_t rows, size_t columns);

// Sets to NaN each pixel that stands far above all of its neighbours.
void clearHotPixels(std::span<float> image, size_t rows, size_t columns);

// Element k holds the features of the image binned by 2^k. NaN marks invalid pixels. Neither the noise nor the
// background need be known, and neither steps nor slopes count.
std::vector<std::vector<Feature>> findFeatures(std::span<const float> image, size_t rows, size_t columns,
                                               float leastSignificance, const JobControl& control);

}  // namespace fiducial::rings
