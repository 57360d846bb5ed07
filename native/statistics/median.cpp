#include "statistics/median.hpp"

#include "maps/image.hpp"
#include "statistics/brackets.hpp"

namespace fiducial::statistics {
namespace {

using maps::forEachPixel;

// Covers the rounding of the bounds, and of float distances.
constexpr double kMargin = 1 + 1e-6;

// `centres` is empty for the samples themselves.
template <typename Sample>
class MiddleSearch {
  using S = Statistics<Sample>;
  using Key = typename S::order_t;

 public:
  MiddleSearch(const Samples& samples, std::span<const std::byte> moments, std::span<const Middle> centres)
      : samples_(samples),
        moments_(viewAs<const typename S::Moments>(moments)),
        centres_(centres),
        brackets_(samples.pixels) {}

  Buffer<Middle> run() const {
    forEachPixel(samples_.pixels, [&](size_t i) {
      if (moments_[i].count > 0) centres_.empty() ? boundSamples(i) : boundDistances(i);
    });
    for (auto layout = brackets_.layOutBins(); layout.passesLeft > 0; layout = brackets_.layOutBins()) {
      const Buffer<std::byte> totals(layout.bytes);
      samples_.run(passInto(totals.span()), 1.0 / static_cast<double>(std::min<size_t>(layout.passesLeft, 3)));
      forEachPixel(samples_.pixels, [&](size_t i) { brackets_.narrow(i, moments_[i].count, totals.span()); });
    }
    Buffer<Middle> middles(samples_.pixels);
    forEachPixel(samples_.pixels,
                 [&](size_t i) { middles[i] = {valueOf(i, brackets_.lower(i)), valueOf(i, brackets_.upper(i))}; });
    return middles;
  }

 private:
  double sigmaAt(size_t pixel) const {
    return moments_[pixel].count > 1 ? std::sqrt(S::varianceOf(moments_[pixel])) : 0;
  }

  // A median lies within one σ of the mean (Cantelli).
  void boundSamples(size_t pixel) const {
    const auto& moments = moments_[pixel];
    const double mean = S::meanOf(moments);
    const double reach = sigmaAt(pixel) * kMargin + std::abs(mean) * 1e-14;
    const auto keyAt = [&](double bound) {
      return S::keyOf(static_cast<Sample>(std::fmin(std::fmax(bound, moments.min), moments.max)));
    };
    const bool isBounded = std::isfinite(reach);
    const double low = isBounded ? mean - reach : moments.min;
    const double high = isBounded ? mean + reach : moments.max;
    brackets_.set(pixel, keyAt(S::IS_FLOAT ? low : std::ceil(low)), keyAt(S::IS_FLOAT ? high : std::floor(high)), 0);
  }

  // Fewer than half of the squared distances can exceed twice their mean (Markov).
  void boundDistances(size_t pixel) const {
    const auto& moments = moments_[pixel];
    const Key centre = S::keyOf(static_cast<Sample>(centres_[pixel].lower));
    const Key furthest = std::max(S::keyOfDistance(moments.min, centre), S::keyOfDistance(moments.max, centre));
    const double mean = S::meanOf(moments);
    const double offCentre = std::abs(mean - centres_[pixel].lower) + std::abs(mean) * 1e-14;
    const double reach = std::sqrt(2 * (sigmaAt(pixel) * sigmaAt(pixel) + offCentre * offCentre)) * kMargin;
    const double bound = std::fmin(reach, valueOf(pixel, furthest));
    const Key high = S::IS_FLOAT ? S::keyOf(static_cast<Sample>(bound)) : static_cast<Key>(bound);
    brackets_.set(pixel, S::IS_FLOAT ? S::keyOf(0) : 0, high, centre);
  }

  double valueOf(size_t pixel, Key key) const {
    if (moments_[pixel].count == 0) return NAN;
    return S::IS_FLOAT || centres_.empty() ? static_cast<double>(S::sampleOfKey(key)) : static_cast<double>(key);
  }

  Pass passInto(std::span<std::byte> totals) const {
    const bool ofDistances = !centres_.empty();
    Pass pass{ofDistances ? "countDistances" : "countSamples", brackets_.parameters(), totals, {}, {}, {}};
    pass.band = [this](size_t begin, size_t end) { return brackets_.bandOf(begin, end); };
    pass.merge = [this, totals](std::span<const std::byte> part) { brackets_.merge(totals, part); };
    withSampleType(samples_.type, [&](auto stored) {
      using Stored = decltype(stored);
      if constexpr (std::is_same_v<typename Formulas<Stored>::sample_t, Sample>) {
        pass.addTile = [this, totals, ofDistances, rules = Formulas<Stored>::rulesFrom(samples_.validity)](
                           const Tile& tile) { brackets_.template addTile<Stored>(tile, rules, ofDistances, totals); };
      }
    });
    return pass;
  }

  const Samples& samples_;
  std::span<const typename S::Moments> moments_;
  std::span<const Middle> centres_;
  Brackets<Sample> brackets_;
};

}  // namespace

Buffer<Middle> findMiddleDistances(const Samples& samples, std::span<const std::byte> moments,
                                   std::span<const Middle> middles) {
  return withWideType(samples.type, [&](auto wide) {
    using Sample = decltype(wide);
    return MiddleSearch<Sample>(samples, moments, middles).run();
  });
}

Buffer<Middle> findMiddles(const Samples& samples, std::span<const std::byte> moments) {
  return findMiddleDistances(samples, moments, {});
}

}  // namespace fiducial::statistics
