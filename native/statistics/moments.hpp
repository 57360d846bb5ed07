#pragma once

#include "statistics/pass.hpp"

// Arrays of the Moments of statistics.h, as bytes, since their layout depends on the type of the samples.
namespace fiducial::statistics {

size_t momentBytes(SampleType type);

// Adds each pixel's samples to `moments`. `windows` is empty, or a plane of lower and a plane of upper bounds, in the
// widened type.
void gatherMoments(const Samples& samples, std::span<const std::byte> windows, std::span<std::byte> moments);

void mergeMoments(SampleType type, std::span<std::byte> total, std::span<const std::byte> part);

// value = (sample - offset) · scale. An empty span leaves its step out.
struct Line {
  std::span<const float> offset;
  std::span<const float> scale;

  double scaleAt(size_t pixel) const { return scale.empty() ? 1.0 : scale[pixel]; }
  double at(size_t pixel, double sample) const {
    return (sample - (offset.empty() ? 0.0 : offset[pixel])) * scaleAt(pixel);
  }
};

// An empty span is not wanted.
struct Summary {
  std::span<double> mean;
  std::span<double> variance;
  std::span<double> min;
  std::span<double> max;
  std::span<uint32_t> count;
  std::span<uint32_t> saturated;
  std::span<uint32_t> error;
  std::span<uint32_t> outside;
};

void summarise(SampleType type, std::span<const std::byte> moments, const Line& line, const Summary& summary);

}  // namespace fiducial::statistics
