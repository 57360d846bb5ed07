#include "cpu/mask_rules.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>
#include <vector>

#include "support/parallel.hpp"

namespace fiducial::cpu {
namespace {

constexpr size_t kFewestInRing = 12;
constexpr size_t kMostRings = 1 << 20;
constexpr float kSigmaPerDeviation = 1.4826F;
// A shadow covers no more of the image than this.
constexpr double kLargestShadow = 0.2;
constexpr size_t kSmoothingRadius = 2;

float medianOf(std::vector<float>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

void markOutliersAmong(std::span<const uint32_t> pixels, const RingedImage& image, double sigmas,
                       std::span<uint8_t> into) {
  if (pixels.size() < kFewestInRing) return;
  std::vector<float> work(pixels.size());
  const auto medianBy = [&](const auto& measure) {
    std::transform(pixels.begin(), pixels.end(), work.begin(), measure);
    return medianOf(work);
  };
  const float centre = medianBy([&](uint32_t at) { return image.value[at]; });
  const float spread = kSigmaPerDeviation * medianBy([&](uint32_t at) { return std::abs(image.value[at] - centre); });
  const float variance = std::max(spread * spread, medianBy([&](uint32_t at) { return image.variance[at]; }));
  for (const uint32_t at : pixels) {
    into[at] = std::abs(image.value[at] - centre) > sigmas * std::sqrt(std::max(variance, image.variance[at]));
  }
}

// The mean of the usable pixels nearby. NaN where there are none.
float smoothedAt(const Image& image, size_t at) {
  const size_t columns = image.layout.columns;
  const size_t row = at / columns;
  const size_t column = at % columns;
  return withSampleType(image.layout.type, [&](auto sample) {
    const auto* pixels = reinterpret_cast<const decltype(sample)*>(image.pixels);
    double sum = 0;
    int count = 0;
    for (size_t y = row - std::min(row, kSmoothingRadius); y < std::min(image.layout.rows, row + kSmoothingRadius + 1);
         ++y) {
      for (size_t x = column - std::min(column, kSmoothingRadius); x < std::min(columns, column + kSmoothingRadius + 1);
           ++x) {
        const auto value = static_cast<double>(pixels[y * columns + x]);
        if ((image.flags[y * columns + x] & image.hiddenFlags) || !std::isfinite(value)) continue;
        sum += value;
        ++count;
      }
    }
    return count > 0 ? static_cast<float>(sum / count) : NAN;
  });
}

// A pixel and the level at which rising water reaches it.
using Flooded = std::pair<float, uint32_t>;

// The pixels in the order in which water rising from `seed` covers them.
std::vector<Flooded> flood(const Image& image, size_t seed, size_t most) {
  const size_t columns = image.layout.columns;
  std::priority_queue<Flooded, std::vector<Flooded>, std::greater<>> shore;
  std::vector<bool> seen(image.layout.pixels());
  const auto reach = [&](size_t at) {
    if (seen[at]) return;
    seen[at] = true;
    if (const float level = smoothedAt(image, at); !std::isnan(level)) shore.emplace(level, at);
  };
  std::vector<Flooded> covered;
  for (reach(seed); !shore.empty() && covered.size() < most;) {
    const auto [level, at] = shore.top();
    shore.pop();
    covered.emplace_back(covered.empty() ? level : std::max(level, covered.back().first), at);
    if (at % columns > 0) reach(at - 1);
    if (at % columns + 1 < columns) reach(at + 1);
    if (at >= columns) reach(at - columns);
    if (at + columns < seen.size()) reach(at + columns);
  }
  return covered;
}

}  // namespace

void markByValue(const Image& image, double low, double high, bool inside, std::span<uint8_t> into) {
  withSampleType(image.layout.type, [&](auto sample) {
    const auto* pixels = reinterpret_cast<const decltype(sample)*>(image.pixels);
    parallelRanges(into.size(), 1 << 18, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        const auto value = static_cast<double>(pixels[i]);
        const bool isMarked = inside ? value >= low && value <= high : value < low || value > high;
        into[i] = isMarked && !(image.flags[i] & image.hiddenFlags);
      }
    });
  });
}

void markRingOutliers(const RingedImage& image, double sigmas, std::span<uint8_t> into) {
  const size_t rings = std::min(kMostRings, static_cast<size_t>(M_PI / image.ringWidth) + 1);
  const auto isUsable = [&](size_t at) { return std::isfinite(image.value[at]) && image.twoTheta[at] >= 0; };
  const auto ringOf = [&](size_t at) {
    return std::min(rings - 1, static_cast<size_t>(image.twoTheta[at] / image.ringWidth));
  };
  std::vector<uint32_t> starts(rings + 1);
  for (size_t at = 0; at < into.size(); ++at) {
    if (isUsable(at)) ++starts[ringOf(at) + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<uint32_t> byRing(starts.back());
  std::vector<uint32_t> next = starts;
  for (size_t at = 0; at < into.size(); ++at) {
    if (isUsable(at)) byRing[next[ringOf(at)]++] = static_cast<uint32_t>(at);
  }
  std::fill(into.begin(), into.end(), 0);
  parallelRanges(rings, 64, [&](size_t begin, size_t end) {
    for (size_t ring = begin; ring < end; ++ring) {
      markOutliersAmong(std::span(byRing).subspan(starts[ring], starts[ring + 1] - starts[ring]), image, sigmas, into);
    }
  });
}

bool floodShadow(const Image& image, size_t row, size_t column, double share, std::span<uint8_t> into) {
  const auto most = static_cast<size_t>(kLargestShadow * static_cast<double>(into.size()));
  const std::vector<Flooded> covered = flood(image, row * image.layout.columns + column, most);
  if (covered.empty()) return false;
  // Gaps may wall in a region before it spills. Its brightest pixels then say nothing, so take the typical one.
  const double spill = covered[covered.size() < most ? covered.size() / 2 : covered.size() - 1].first;
  const double bottom = covered.front().first;
  if (!(spill > bottom)) return false;
  std::fill(into.begin(), into.end(), 0);
  for (const auto& [level, at] : covered) into[at] = level <= bottom + share * (spill - bottom);
  return true;
}

}  // namespace fiducial::cpu
