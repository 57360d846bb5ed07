#pragma once

#include <cstddef>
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

// Element k holds the features of the image binned by 2^k. NaN marks invalid pixels. Neither the noise nor the
// background need be known, and neither steps nor slopes count.
std::vector<std::vector<Feature>> findFeatures(std::span<const float> image, size_t rows, size_t columns,
                                               float leastSignificance, const JobControl& control);

}  // namespace fiducial::rings
