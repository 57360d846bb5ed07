#include "cpu/view.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "support/parallel.hpp"

namespace fiducial::cpu {
namespace {

constexpr size_t kLimitSamples = 200'000;
constexpr double kLowQuantile = 0.005;
constexpr double kHighQuantile = 0.9995;
constexpr double kSparseHeadroom = 30;
// The logarithmic scale spans two decades between the limits. renderer/viewer/ColourBar.svelte labels the same curve.
constexpr float kLogarithmicSpan = 100;

struct Range {
  size_t begin = 0;
  size_t end = 0;

  bool operator==(const Range&) const = default;
};

// The image pixels behind each screen pixel along one axis: those whose centres it covers, or else the one under
// its own centre.
std::vector<Range> coverage(double origin, double zoom, size_t screenLength, size_t imageLength) {
  const auto inside = [&](double at) { return static_cast<size_t>(std::clamp(at, 0.0, double(imageLength))); };
  std::vector<Range> ranges(screenLength);
  for (size_t i = 0; i < screenLength; ++i) {
    const auto at = [&](double offset) { return origin + (static_cast<double>(i) + offset) / zoom; };
    ranges[i] = zoom >= 1 ? Range{inside(std::floor(at(0.5))), inside(std::floor(at(0.5)) + 1)}
                          : Range{inside(std::ceil(at(0) - 0.5)), inside(std::ceil(at(1) - 0.5))};
  }
  return ranges;
}

uint32_t rampColour(float value, const Style& style) {
  float level = std::clamp(static_cast<float>((value - style.low) / (style.high - style.low)), 0.0F, 1.0F);
  if (!(level >= 0)) level = 0;
  if (style.scale == Scale::SquareRoot) level = std::sqrt(level);
  if (style.scale == Scale::Logarithmic)
    level = std::log(1 + level * (kLogarithmicSpan - 1)) / std::log(kLogarithmicSpan);
  return style.ramp[static_cast<size_t>(level * static_cast<float>(style.ramp.size() - 1) + 0.5F)];
}

uint32_t blend(uint32_t below, uint32_t above, uint32_t alpha) {
  uint32_t result = 0xFF000000;
  for (int shift = 0; shift < 24; shift += 8) {
    result |= ((below >> shift & 255) * (255 - alpha) + (above >> shift & 255) * alpha) / 255 << shift;
  }
  return result;
}

// What lies under one screen row, column by column of the image.
struct Strip {
  explicit Strip(size_t columns) : largest(columns), flags(columns), layers(columns), masked(columns) {}

  std::vector<float> largest;
  std::vector<uint8_t> flags;  // Of pixels outside the mask, which has colours of its own.
  std::vector<uint8_t> layers;
  std::vector<uint32_t> masked;
};

template <typename Pixel>
FIDUCIAL_VECTORISED void collapseRows(const Image& image, const uint8_t* mask, Range rows, Range columns,
                                      Strip& strip) {
  const size_t count = columns.end - columns.begin;
  const uint8_t hidden = image.hiddenFlags;
  float* largest = strip.largest.data() + columns.begin;
  uint8_t* anyFlags = strip.flags.data() + columns.begin;
  uint8_t* anyLayers = strip.layers.data() + columns.begin;
  uint32_t* masked = strip.masked.data() + columns.begin;
  std::fill_n(largest, count, -INFINITY);
  std::fill_n(anyFlags, count, 0);
  std::fill_n(anyLayers, count, 0);
  std::fill_n(masked, count, 0);
  for (size_t row = rows.begin; row < rows.end; ++row) {
    const size_t start = row * image.layout.columns + columns.begin;
    const Pixel* pixels = reinterpret_cast<const Pixel*>(image.pixels) + start;
    const uint8_t* flags = image.flags.data() + start;
    const uint8_t* layers = mask + start;
#pragma omp simd
    for (size_t i = 0; i < count; ++i) {
      const auto value = static_cast<float>(pixels[i]);
      const uint8_t flag = flags[i];
      const float shown = (flag & hidden) ? -INFINITY : value;
      largest[i] = shown > largest[i] ? shown : largest[i];
      anyFlags[i] |= layers[i] ? uint8_t{0} : flag;
      anyLayers[i] |= layers[i];
      masked[i] += layers[i] != 0;
    }
  }
}

uint32_t colourOf(const Strip& strip, size_t rows, Range columns, const Style& style) {
  float largest = -INFINITY;
  uint8_t flags = 0;
  uint8_t layers = 0;
  size_t masked = 0;
  for (size_t i = columns.begin; i < columns.end; ++i) {
    largest = std::max(largest, strip.largest[i]);
    flags |= strip.flags[i];
    layers |= strip.layers[i];
    masked += strip.masked[i];
  }
  uint32_t colour = style.ramp.empty() ? style.flagColours[0] : rampColour(largest, style);
  if (masked) {
    // A partly masked block is tinted in proportion, so that scattered bad pixels do not hide the image.
    const uint32_t tint = style.maskColours[layers];
    colour = blend(colour, tint, static_cast<uint32_t>((tint >> 24) * masked / (rows * (columns.end - columns.begin))));
  }
  if (flags) colour = blend(colour, style.flagColours[flags], style.flagColours[flags] >> 24);
  return colour;
}

double largestValid(const Image& image) {
  return withSampleType(image.layout.type, [&](auto sample) {
    using Pixel = decltype(sample);
    const auto* pixels = reinterpret_cast<const Pixel*>(image.pixels);
    Pixel largest = std::numeric_limits<Pixel>::lowest();
    for (size_t i = 0; i < image.flags.size(); ++i) {
      if (pixels[i] > largest && !image.flags[i] && std::isfinite(static_cast<double>(pixels[i]))) largest = pixels[i];
    }
    return static_cast<double>(largest);
  });
}

}  // namespace

void renderView(const Image& image, const Viewport& viewport, const Style& style, std::span<uint32_t> screen) {
  const std::vector<Range> rows = coverage(viewport.top, viewport.zoom, viewport.height, image.layout.rows);
  const std::vector<Range> columns = coverage(viewport.left, viewport.zoom, viewport.width, image.layout.columns);
  const Range visible{columns.front().begin, columns.back().end};
  parallelRanges(viewport.height, 32, [&](size_t begin, size_t end) {
    Strip strip(image.layout.columns);
    for (size_t y = begin; y < end; ++y) {
      uint32_t* line = &screen[y * viewport.width];
      if (rows[y].begin == rows[y].end) continue;
      if (y > begin && rows[y] == rows[y - 1]) {
        std::copy_n(line - viewport.width, viewport.width, line);
        continue;
      }
      withSampleType(image.layout.type, [&](auto sample) {
        using Pixel = decltype(sample);
        collapseRows<Pixel>(image, style.mask.data(), rows[y], visible, strip);
      });
      for (size_t x = 0; x < viewport.width; ++x) {
        if (columns[x].begin == columns[x].end) continue;
        const bool repeats = x > 0 && columns[x] == columns[x - 1];
        line[x] = repeats ? line[x - 1] : colourOf(strip, rows[y].end - rows[y].begin, columns[x], style);
      }
    }
  });
}

std::optional<std::array<double, 2>> automaticLimits(const Image& image) {
  std::vector<double> samples;
  withSampleType(image.layout.type, [&](auto sample) {
    using Pixel = decltype(sample);
    const auto* pixels = reinterpret_cast<const Pixel*>(image.pixels);
    for (size_t i = 0; i < image.flags.size(); i += divideUp(image.flags.size(), kLimitSamples) | 1) {
      if (!image.flags[i] && std::isfinite(static_cast<double>(pixels[i]))) samples.push_back(pixels[i]);
    }
  });
  if (samples.empty()) return std::nullopt;
  const auto quantile = [&](double share) {
    const auto at = samples.begin() + std::lround(share * static_cast<double>(samples.size() - 1));
    std::nth_element(samples.begin(), at, samples.end());
    return *at;
  };
  const double low = quantile(kLowQuantile);
  double high = quantile(kHighQuantile);
  // In a sparse frame that quantile is a single photon, which should not get the brightest colour.
  if (quantile(0.5) == low) {
    const double largest = largestValid(image);
    high = high > low ? std::min(largest, low + kSparseHeadroom * (high - low)) : largest;
  }
  return std::array{low, high > low ? high : low + std::max(1.0, std::abs(low))};
}

}  // namespace fiducial::cpu
