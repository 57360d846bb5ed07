#include "masks/mask_rules.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "support/parallel.hpp"
#include "support/rank.hpp"

namespace fiducial::cpu {
namespace {

constexpr size_t kFewestInRing = 12;
constexpr size_t kMostRings = 1 << 20;
constexpr float kSigmaPerDeviation = 1.4826F;

void markOutliersAmong(std::span<const uint32_t> pixels, const RingedImage& image, double sigmas,
                       std::span<uint8_t> into) {
  if (pixels.size() < kFewestInRing) return;
  std::vector<float> work(pixels.size());
  const auto medianBy = [&](const auto& measure) {
    std::transform(pixels.begin(), pixels.end(), work.begin(), measure);
    return valueOfRank(work, work.size() / 2);
  };
  const float centre = medianBy([&](uint32_t at) { return image.value[at]; });
  const float spread = kSigmaPerDeviation * medianBy([&](uint32_t at) { return std::abs(image.value[at] - centre); });
  const float variance = std::max(spread * spread, medianBy([&](uint32_t at) { return image.variance[at]; }));
  for (const uint32_t at : pixels) {
    into[at] = std::abs(image.value[at] - centre) > sigmas * std::sqrt(std::max(variance, image.variance[at]));
  }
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

}  // namespace fiducial::cpu
