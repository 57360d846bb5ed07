#include "statistics/clipping.hpp"

#include <numbers>
#include <optional>

#include "maps/poisson.hpp"
#include "maps/robust.hpp"
#include "statistics/formulas.hpp"

namespace fiducial::statistics {
namespace {

using namespace maps;

// The median of a sample variance, as a share of its mean.
double medianShareOfVariance(double samples) { return std::pow(1 - 2 / (9 * (samples - 1)), 3); }

// Rounds inwards, so that the window holds the same samples.
template <typename Sample>
void setWindow(std::span<Sample> planes, size_t pixel, double low, double high) {
  const auto fit = [](double bound, double inwards) {
    const double within = std::fmin(std::fmax(bound, Formulas<Sample>::SAMPLE_MIN), Formulas<Sample>::SAMPLE_MAX);
    if constexpr (std::is_integral_v<Sample>) {
      return static_cast<Sample>(inwards > 0 ? std::ceil(within) : std::floor(within));
    } else {
      const auto nearest = static_cast<Sample>(within);
      return (nearest - within) * inwards < 0 ? std::nextafter(nearest, static_cast<Sample>(inwards * INFINITY))
                                              : nearest;
    }
  };
  planes[pixel] = fit(low, 1);
  planes[planes.size() / 2 + pixel] = fit(high, -1);
}

template <typename Sample>
class Clipper {
  using S = Statistics<Sample>;

 public:
  Clipper(const Grid& grid, std::span<const std::byte> moments, std::span<const Middle> middles,
          std::span<const Middle> distances, const ClipSettings& settings)
      : grid_(grid),
        moments_(viewAs<const typename S::Moments>(moments)),
        middles_(middles),
        distances_(distances),
        settings_(settings),
        isWhole_(!settings.isScaled && isTypical([&](size_t i) { return isWholeAt(i); })) {}

  Windows windows() const {
    Windows result{Buffer<std::byte>(2 * grid_.pixels() * sizeof(Sample)), {isWhole_, isCounting()}};
    std::optional<Blocks> pooled;
    if (settings_.poolsNoise) pooled = Blocks::quantiles(Image(grid_, [&](size_t i) { return unbiasedSigma(i); }), 0.5);
    forEachPixel(grid_.pixels(), [&](size_t i) {
      if (moments_[i].count == 0) return;
      // Of two samples that disagree, the higher has the cosmic ray.
      const bool isPair = pooled && moments_[i].count == 2;
      const double centre = isPair ? middles_[i].lower : middles_[i].median();
      const double sigma = std::fmax(isPair ? 0 : sigmaAt(i), pooled ? (*pooled)[i] : 0);
      double low = std::min(centre - settings_.sigmas * sigma, middles_[i].lower);
      double high = std::max(centre + settings_.sigmas * sigma, isPair ? centre : middles_[i].upper);
      if (result.character.isCounting) {
        // A Poisson distribution's mean lies from 1/3 below its median to ln 2 above.
        const double photons = std::max(0.0, centre / settings_.quantum);
        const double fewest = photons > 1 ? poissonLimit(photons - 1.0 / 3, -settings_.sigmas) : 0;
        low = std::min(low, (fewest - 0.5) * settings_.quantum);
        high = std::max(high, (poissonLimit(photons + std::numbers::ln2, settings_.sigmas) + 0.5) * settings_.quantum);
      }
      setWindow(viewAs<Sample>(result.planes.span()), i, low, high);
    });
    return result;
  }

 private:
  template <typename Test>
  bool isTypical(const Test& test) const {
    return typicalOf(grid_.pixels(), [&](size_t i) { return moments_[i].count ? (test(i) ? 1.0 : 0.0) : NAN; }) > 0;
  }

  bool isWholeAt(size_t pixel) const {
    const std::initializer_list<double> values{static_cast<double>(moments_[pixel].min), middles_[pixel].lower,
                                               static_cast<double>(moments_[pixel].max)};
    return std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
  }

  // Counts are mostly zero, or are whole numbers that vary about as much as Poisson's law says.
  bool isCounting() const {
    if (isTypical([&](size_t i) { return moments_[i].min == 0 && middles_[i].lower == 0; })) return true;
    const double dispersion = typicalOf(grid_.pixels(), [&](size_t i) {
      const double expected = settings_.quantum * S::meanOf(moments_[i]) * medianShareOfVariance(moments_[i].count);
      return moments_[i].min < 0 ? INFINITY : S::varianceOf(moments_[i]) / expected;
    });
    return isWhole_ && dispersion > 0.7 && dispersion < 1.4;
  }

  double sigmaAt(size_t pixel) const {
    // Distances between whole numbers are rounded: a MAD of 0 stands for anything up to a half.
    const double mad = distances_[pixel].median() + (isWhole_ ? 0.5 : 0);
    return mad > 0 ? kSigmaPerMad * mad : trimmedSigma(moments_[pixel]);
  }

  // Without the least and the largest sample.
  static double trimmedSigma(const typename S::Moments& moments) {
    if (moments.count < 4) return 0;
    const double n = moments.count;
    const double below = moments.min - S::meanOf(moments);
    const double above = moments.max - S::meanOf(moments);
    const double shift = (below + above) * (below + above) / (n - 2);
    return std::sqrt(std::max(0.0, S::varianceOf(moments) * (n - 1) - below * below - above * above - shift) / (n - 3));
  }

  // One whose median over many pixels is their σ. For a pair, it is the σ of their difference.
  double unbiasedSigma(size_t pixel) const {
    const double n = moments_[pixel].count;
    if (n >= 8) return sigmaAt(pixel) * n / (n - 1);
    const double variance = S::varianceOf(moments_[pixel]) + (isWhole_ ? 1.0 / 12 : 0);
    return std::sqrt(variance / medianShareOfVariance(n) * (n == 2 ? 2 : 1 + 1 / n));
  }

  Grid grid_;
  std::span<const typename S::Moments> moments_;
  std::span<const Middle> middles_;
  std::span<const Middle> distances_;
  ClipSettings settings_;
  bool isWhole_;
};

}  // namespace

Windows clipWindows(SampleType type, const Grid& grid, std::span<const std::byte> moments,
                    std::span<const Middle> middles, std::span<const Middle> distances, const ClipSettings& settings) {
  return withWideType(type, [&](auto wide) {
    using Sample = decltype(wide);
    return Clipper<Sample>(grid, moments, middles, distances, settings).windows();
  });
}

Buffer<std::byte> evenWindows(SampleType type, size_t pixels, double low, double high) {
  return withWideType(type, [&](auto wide) {
    Buffer<std::byte> planes(2 * pixels * sizeof wide);
    forEachPixel(pixels, [&](size_t i) { setWindow(viewAs<decltype(wide)>(planes.span()), i, low, high); });
    return planes;
  });
}

}  // namespace fiducial::statistics
