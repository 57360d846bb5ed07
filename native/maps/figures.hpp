#pragma once

#include <algorithm>
#include <span>

#include "maps/robust.hpp"

namespace fiducial::maps {

// Over the values that are finite.
struct Figures {
  size_t pixels = 0;
  double mean = NAN;
  double min = NAN;
  double max = NAN;
  double median = NAN;  // These two are of a sample of the pixels, where there are very many.
  double spread = NAN;
};

template <typename T>
Figures describe(std::span<const T> values) {
  constexpr size_t kMostSampled = size_t{1} << 18;
  Figures figures{0, 0, INFINITY, -INFINITY};
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    ++figures.pixels;
    figures.mean += value;
    figures.min = std::min(figures.min, value);
    figures.max = std::max(figures.max, value);
  }
  figures.mean /= static_cast<double>(figures.pixels);
  const size_t step = divideUp(values.size(), kMostSampled) | 1;
  const Buffer<float> room(divideUp(values.size(), step));
  const std::span<float> sample = room.span();
  for (size_t i = 0; i < sample.size(); ++i) sample[i] = static_cast<float>(values[i * step]);
  figures.median = quantileOf(sample, 0.5);
  for (float& value : sample) value = static_cast<float>(std::abs(value - figures.median));
  figures.spread = kSigmaPerMad * quantileOf(sample, 0.5);
  return figures;
}

}  // namespace fiducial::maps
