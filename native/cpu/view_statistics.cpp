#include "cpu/view_statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/parallel.hpp"

namespace fiducial::cpu {
namespace {

constexpr size_t kSamples = 60'000;
constexpr double kLowQuantile = 0.005;
constexpr double kHighQuantile = 0.9995;
constexpr double kSparseHeadroom = 30;

void collect(const Image& image, size_t begin, size_t end, size_t step, std::vector<double>& into) {
  withSampleType(image.layout.type, [&](auto sample) {
    const auto* pixels = reinterpret_cast<const decltype(sample)*>(image.pixels);
    for (size_t i = begin; i < end; i += step) {
      const auto value = static_cast<double>(pixels[i]);
      if (!image.flags[i] && std::isfinite(value)) into.push_back(value);
    }
  });
}

template <typename Pixel>
FIDUCIAL_VECTORISED std::array<double, 2> rangeOf(const Pixel* pixels, const uint8_t* flags, size_t count) {
  float least = INFINITY;
  float greatest = -INFINITY;
#pragma omp simd reduction(min : least) reduction(max : greatest)
  for (size_t i = 0; i < count; ++i) {
    const auto value = static_cast<float>(pixels[i]);
    const bool counts = (flags[i] == 0) & (std::abs(value) < INFINITY);
    const float low = counts ? value : INFINITY;
    const float high = counts ? value : -INFINITY;
    least = low < least ? low : least;
    greatest = high > greatest ? high : greatest;
  }
  return {least, greatest};
}

double quantileOf(std::vector<double>& values, double share) {
  const auto at = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

}  // namespace

std::optional<Spread> spreadOf(const Image& image) {
  const size_t pixels = image.flags.size();
  std::vector<double> samples;
  // A step that shares no factor with the width visits every column.
  size_t step = divideUp(pixels, kSamples);
  while (std::gcd(step, image.layout.columns) != 1) ++step;
  collect(image, 0, pixels, step, samples);
  if (samples.size() < 100) {
    samples.clear();
    collect(image, 0, pixels, 1, samples);
  }
  if (samples.empty()) return std::nullopt;
  const auto range = withSampleType(image.layout.type, [&](auto sample) {
    return rangeOf(reinterpret_cast<const decltype(sample)*>(image.pixels), image.flags.data(), pixels);
  });
  const double low = quantileOf(samples, kLowQuantile);
  double high = quantileOf(samples, kHighQuantile);
  // In a sparse frame that quantile is a single photon, which should not get the brightest colour.
  if (quantileOf(samples, 0.5) == low) {
    high = high > low ? std::min(range[1], low + kSparseHeadroom * (high - low)) : range[1];
  }
  return Spread{{low, high > low ? high : low + std::max(1.0, std::abs(low))}, range, std::move(samples)};
}

RegionStatistics measureRegion(const Image& image, std::span<const uint32_t> spans) {
  std::vector<double> values;
  for (size_t i = 0; i + 1 < spans.size(); i += 2) {
    if (spans[i + 1] > image.flags.size()) throw std::out_of_range("a span leaves the image");
    collect(image, spans[i], spans[i + 1], 1, values);
  }
  if (values.empty()) return {0, 0, NAN, NAN, NAN, NAN};
  const auto count = static_cast<double>(values.size());
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  const double squares = std::accumulate(values.begin(), values.end(), 0.0, [&](double total, double value) {
    return total + (value - sum / count) * (value - sum / count);
  });
  const auto upper = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), upper, values.end());
  const double lower = values.size() % 2 == 1 ? *upper : *std::max_element(values.begin(), upper);
  const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
  return {values.size(), sum, std::sqrt(squares / (count - 1)), *least, *greatest, (lower + *upper) / 2};
}

}  // namespace fiducial::cpu
