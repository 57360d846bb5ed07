#pragma once

#include <array>
#include <optional>
#include <vector>

#include "view/view.hpp"

// What the viewer says about an image's values. Flagged pixels, and those that are not finite, are always left out.
namespace fiducial::cpu {

struct Spread {
  std::array<double, 2> limits;  // For display: they leave out the few extreme values.
  std::array<double, 2> range;   // The least and the greatest value.
  std::vector<double> samples;   // Of evenly spaced pixels.
};

// Empty where no pixel has a value.
std::optional<Spread> spreadOf(const Image& image);

// There is one more of the rising edges than of the bins. Values beyond the ends are counted in the bins there.
void countInBins(std::span<const double> values, std::span<const double> edges, std::span<uint32_t> counts);

struct RegionStatistics {
  size_t valid = 0;
  double sum = 0;
  double deviation = 0;  // With the divisor n - 1.
  double min = 0;
  double max = 0;
  double median = 0;
};

// `spans` holds pairs: the first pixel of a span, and the one after its last.
RegionStatistics measureRegion(const Image& image, std::span<const uint32_t> spans);

}  // namespace fiducial::cpu
