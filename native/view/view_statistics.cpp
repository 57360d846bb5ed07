#include "view/view_statistics.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "support/parallel.hpp"

namespace fiducial::cpu {
namespace {

constexpr size_t kSamples = 60'000;
constexpr size_t kBandPixels = size_t{32} << 10;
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

struct SampledRange {
  std::array<double, 2> range{INFINITY, -INFINITY};
  std::vector<double> samples;
};

// The range of all values, and those of every `step`th pixel. A band gives its samples while it is in the cache.
SampledRange sampleRange(const Image& image, size_t step) {
  std::vector<SampledRange> bands(divideUp(image.flags.size(), kBandPixels));
  parallelRanges(image.flags.size(), kBandPixels, [&](size_t begin, size_t end) {
    SampledRange& band = bands[begin / kBandPixels];
    band.range = withSampleType(image.layout.type, [&](auto sample) {
      return rangeOf(reinterpret_cast<const decltype(sample)*>(image.pixels) + begin, &image.flags[begin], end - begin);
    });
    collect(image, divideUp(begin, step) * step, end, step, band.samples);
  });
  SampledRange whole;
  for (const SampledRange& band : bands) {
    whole.range = {std::min(whole.range[0], band.range[0]), std::max(whole.range[1], band.range[1])};
    whole.samples.insert(whole.samples.end(), band.samples.begin(), band.samples.end());
  }
  return whole;
}

size_t rankOf(double share, size_t count) { return std::lround(share * static_cast<double>(count - 1)); }

// The value with `rank` others before it in that order. Near an end, few values ever enter the partial sort's heap.
template <typename Order>
double nearEnd(std::span<const double> values, size_t rank, Order order) {
  std::vector<double> first(rank + 1);
  std::ranges::partial_sort_copy(values, first, order);
  return first.back();
}

}  // namespace

std::optional<Spread> spreadOf(const Image& image) {
  const size_t pixels = image.flags.size();
  // A step that shares no factor with the width visits every column.
  size_t step = divideUp(pixels, kSamples);
  while (std::gcd(step, image.layout.columns) != 1) ++step;
  auto [range, samples] = sampleRange(image, step);
  if (samples.size() < 100) {
    samples.clear();
    collect(image, 0, pixels, 1, samples);
  }
  if (samples.empty()) return std::nullopt;
  const size_t count = samples.size();
  const double low = nearEnd(samples, rankOf(kLowQuantile, count), std::less());
  double high = nearEnd(samples, count - 1 - rankOf(kHighQuantile, count), std::greater());
  const auto upToLow = static_cast<size_t>(std::ranges::count_if(samples, [&](double value) { return value <= low; }));
  // In a sparse frame that quantile is a single photon, which should not get the brightest colour.
  if (upToLow > rankOf(0.5, count)) {
    high = high > low ? std::min(range[1], low + kSparseHeadroom * (high - low)) : range[1];
  }
  return Spread{{low, high > low ? high : low + std::max(1.0, std::abs(low))}, range, std::move(samples)};
}

void countInBins(std::span<const double> values, std::span<const double> edges, std::span<uint32_t> counts) {
  // A search without branches, which random values would make the processor mispredict.
  std::vector<double> starts(std::bit_ceil(counts.size()), INFINITY);
  std::copy_n(edges.begin(), counts.size(), starts.begin());
  for (const double value : values) {
    size_t bin = 0;
    for (size_t stride = starts.size() / 2; stride > 0; stride /= 2) bin += stride * (value >= starts[bin + stride]);
    ++counts[std::min(bin, counts.size() - 1)];
  }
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
