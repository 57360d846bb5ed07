#include <algorithm>
#include <numbers>

#include "maps/defects.hpp"
#include "maps/deviations.hpp"
#include "maps/poisson.hpp"
#include "maps/robust.hpp"

namespace fiducial::maps {
namespace {

// However uniform a detector is, a difference below these is no defect. Each is the least σ for one test.
constexpr double kLeastResponseScatter = 0.02;
constexpr double kLeastNoiseScatter = 0.06;
constexpr double kLeastLitNoiseScatter = 0.12;
constexpr double kLeastDarkScatterInNoise = 0.5;
// Below this many counts, a median says too little about their rate.
constexpr double kFewCounts = 30;
// A zero must be this unlikely before a pixel can be called dead.
constexpr double kLitSigmas = 5;

void raise(float& score, double evidence) { score = std::fmax(score, static_cast<float>(evidence)); }

// The mean of counts without those too large for it. It is never zero: one more count could have come.
double rateOf(std::span<float> counts) {
  const double cap = poissonLimit(quantileOf(counts, 0.5) + 1, 5);
  double sum = 1;
  double kept = 0;
  for (const float count : counts) {
    sum += count <= cap ? count : 0;
    kept += count <= cap;
  }
  return sum / kept;
}

// What rounding to whole numbers adds keeps a variance above zero.
double roundingOf(const ClippedSeries& series) { return series.isWhole && !series.quantum ? 1.0 / 12 : 0; }

double varianceWithoutLargest(const ClippedSeries& series, size_t pixel) {
  const double n = series.count[pixel];
  const double excess = series.max[pixel] - series.mean[pixel];
  return std::max(0.0, series.variance[pixel] * (n - 1) - excess * excess * n / (n - 1)) / (n - 2);
}

Blocks typicalVariance(const Grid& grid, const ClippedSeries& series) {
  return Blocks::quantiles(Image(grid, [&](size_t i) { return series.variance[i] + roundingOf(series); }), 0.5);
}

class Scorer {
 public:
  Scorer(const Grid& grid, const DoublePixels& doubles, const DefectScores& scores)
      : grid_(grid), doubles_(doubles), scores_(scores) {}

  // For the level of integrating darks, whose zero is arbitrary.
  void scoreOffsets(const ClippedSeries& darks, const Image& dark) const {
    const Deviations deviations(dark, doubles_, false);
    const Blocks variance = typicalVariance(grid_, darks);
    // Dark currents have a long upper tail, which belongs to sound pixels. A normal one is at 1.645 σ here.
    const Blocks tail = Blocks::quantiles(Image(grid_, [&](size_t i) { return deviations.sigmas(i, 0); }), 0.95);
    const double skew =
        std::fmin(std::fmax(typicalOf(grid_.pixels(), [&](size_t i) { return tail[i]; }) / 1.645, 1), 2);
    forEach([&](size_t i) {
      const double noise = std::sqrt(std::fmax(variance[i], darks.isWhole ? 1.0 : 0.0));
      const double least = std::max(kLeastDarkScatterInNoise, 1 / std::sqrt(darks.count[i])) * noise;
      const double sigmas = deviations.sigmas(i, std::max(least, 1e-6 * std::abs(deviations.level[i])));
      raise(scores_.hot[i], sigmas / skew);
      raise(scores_.weak[i], -sigmas);
    });
  }

  // For flats, and for darks that are counts. A pixel must stand out both from its neighbours and from chance.
  void scoreCounts(const ClippedSeries& series, const Image& signal) const {
    const Image mean(grid_, [&](size_t i) { return std::isnan(signal[i]) ? NAN : std::max(0.0, series.mean[i]); });
    const double frames = typicalOf(grid_.pixels(), [&](size_t i) { return series.count[i] ? series.count[i] : NAN; });
    const double typical = typicalOf(grid_.pixels(), [&](size_t i) { return mean[i]; });
    const bool isLit = typical * frames > kFewCounts * series.quantum;
    const Deviations deviations(mean, doubles_, isLit);
    const Image totals(grid_, [&](size_t i) { return mean[i] * frames / series.quantum / doubles_.areaOf(i); });
    const Blocks rate = Blocks(totals, rateOf).widened();
    const Blocks ownRate(totals, rateOf);
    forEach([&](size_t i) {
      if (std::isnan(mean[i])) return;
      const double perMean = series.count[i] / series.quantum;
      const double perRate = series.count[i] / frames * doubles_.areaOf(i);
      const double level = deviations.level[i] * perMean;
      const double total = mean[i] * perMean;
      const bool isFew = level < kFewCounts;
      // One frame's burst is a cosmic ray, too small to have been clipped.
      const double burst = isFew && series.count[i] > 1 ? series.max[i] / series.quantum - 1 - level / frames : 0;
      const double most = isFew ? std::max(level, std::min(rate[i] * perRate, kFewCounts)) : level;
      const double least = isFew ? std::min<double>(ownRate[i] * perRate, level + 1) : level;
      const double amongPeers = deviations.sigmas(i, kLeastResponseScatter * (isLit ? 1 : deviations.level[i]));
      raise(scores_.hot[i], std::min(amongPeers, poissonSigmas(total - std::max(0.0, burst), most)));
      raise(scores_.weak[i], std::min(-amongPeers, -poissonSigmas(total, least)));
      if (-poissonSigmas(0, least) > kLitSigmas) scores_.response[i] = static_cast<float>(total / least);
    });
  }

  void scoreResponse(const ClippedSeries& darks, const ClippedSeries& flats, const Image& signal) const {
    const Deviations deviations(signal, doubles_, true);
    const Blocks darkVariance = typicalVariance(grid_, darks);
    const Blocks flatVariance = typicalVariance(grid_, flats);
    const double typical = typicalOf(grid_.pixels(), [&](size_t i) { return signal[i]; });
    forEach([&](size_t i) {
      if (std::isnan(signal[i])) return;
      const double level = deviations.level[i];
      const double error = std::sqrt(std::fmax(darkVariance[i] / static_cast<double>(darks.count[i]), 0) +
                                     std::fmax(flatVariance[i] / static_cast<double>(flats.count[i]), 0));
      // A patch too wide for the local level to bridge is judged by the whole detector.
      const bool isInDeadPatch = level < kDeadPatchShare * typical;
      const double expected = isInDeadPatch ? typical : level;
      if (expected > kLitSigmas * error) scores_.response[i] = static_cast<float>(signal[i] / expected);
      if (isInDeadPatch || flats.quantum) return;
      const double sigmas = deviations.sigmas(i, std::max(kLeastResponseScatter, error / level));
      raise(scores_.hot[i], sigmas);
      raise(scores_.weak[i], -sigmas);
    });
  }

  // The cube root of a sample variance is nearly normal (Wilson and Hilferty).
  void scoreNoise(const ClippedSeries& series, const Image& signal, bool growsWithSignal) const {
    // One cosmic ray that was too weak to be clipped makes no pixel noisy. Under light, far more are that weak.
    const auto isTrimmed = [&](size_t i) { return series.count[i] >= (growsWithSignal ? 3 : 16); };
    const double least = growsWithSignal ? kLeastLitNoiseScatter : kLeastNoiseScatter;
    const Image level = growsWithSignal ? localLevel(signal) : Image(Grid{});
    const Image root(grid_, [&](size_t i) {
      const double allowed = growsWithSignal && level[i] > 0 ? std::max(1.0F, signal[i] / level[i]) : 1;
      const double variance = isTrimmed(i) ? varianceWithoutLargest(series, i) : series.variance[i];
      return std::isnan(signal[i]) ? NAN : std::cbrt((variance + roundingOf(series)) / allowed);
    });
    const Deviations deviations(root, doubles_, true);
    forEach([&](size_t i) {
      if (series.count[i] < 2 || (series.quantum && !(level[i] > 3 * series.quantum))) return;
      const double spread = 2 / (9.0 * (series.count[i] - 1 - isTrimmed(i)));
      raise(scores_.noisy[i], deviations.sigmas(i, std::max(least, std::sqrt(spread) / (1 - spread))));
    });
  }

  // A pixel that blinks has its jumps clipped like cosmic rays, but has far more of them.
  void scoreBlinking(const ClippedSeries& series) const {
    const Image clipped(grid_, [&](size_t i) { return series.count[i] ? static_cast<float>(series.clipped[i]) : NAN; });
    const Blocks rate = Blocks(clipped, rateOf).widened();
    forEach([&](size_t i) {
      if (series.clipped[i] < 4) return;
      raise(scores_.noisy[i], poissonSigmas(clipped[i], std::max(0.05F, rate[i]) * doubles_.areaOf(i)));
    });
  }

  void findCertain(const ClippedSeries& series) const {
    const Blocks variance = Blocks::quantiles(Image(grid_, [&](size_t i) { return series.variance[i]; }), 0.5);
    forEach([&](size_t i) {
      uint32_t& bits = scores_.certain[i];
      const uint32_t valid = series.count[i] + series.clipped[i];
      if (series.saturated[i] > valid) bits |= valid ? Hot : Hot | Stuck;
      if (series.error[i] > valid) bits |= Dead;
      if (series.variance[i] != 0 || !(variance[i] > 0) || (series.quantum && series.mean[i] == 0)) return;
      // The logarithm of the odds against so many equal values from a pixel with its neighbours' noise.
      const double perSample = series.isWhole ? std::log(2 * std::numbers::pi * variance[i]) / 2 : 8;
      if ((series.count[i] - 1) * perSample > 16) bits |= Stuck | Dead;
    });
  }

 private:
  template <typename Task>
  void forEach(const Task& task) const {
    forEachPixel(grid_.pixels(), [&](size_t i) {
      if (!(scores_.certain[i] & (Gap | Masked))) task(i);
    });
  }

  Grid grid_;
  const DoublePixels& doubles_;
  const DefectScores& scores_;
};

std::vector<size_t> numbersOf(const std::vector<bool>& isChosen) {
  std::vector<size_t> numbers;
  for (size_t line = 0; line < isChosen.size(); ++line) {
    if (isChosen[line]) numbers.push_back(line);
  }
  return numbers;
}

}  // namespace

LineNumbers scoreDefects(const Grid& grid, const ClippedSeries& darks, const std::optional<ClippedSeries>& flats,
                         const LineNumbers& chipEdges, const DefectScores& scores) {
  for (const auto plane : {scores.hot, scores.weak, scores.noisy, scores.response}) std::ranges::fill(plane, NAN);
  const Image dark(grid, [&](size_t i) { return darks.mean[i]; });
  const Image signal(flats ? grid : Grid{}, [&](size_t i) { return flats->mean[i] - darks.mean[i]; });
  DoublePixels doubles(grid);
  doubles.addKnown(chipEdges);
  doubles.addFromDark(dark);
  if (flats) doubles.addFromResponse(signal);

  const Scorer scorer(grid, doubles, scores);
  if (darks.quantum) {
    scorer.scoreCounts(darks, dark);
  } else {
    scorer.scoreOffsets(darks, dark);
  }
  scorer.scoreNoise(darks, dark, darks.quantum > 0);
  scorer.scoreBlinking(darks);
  scorer.findCertain(darks);
  if (flats) {
    if (flats->quantum) scorer.scoreCounts(*flats, signal);
    scorer.scoreResponse(darks, *flats, signal);
    scorer.scoreNoise(*flats, signal, true);
    scorer.findCertain(*flats);
  }
  return {numbersOf(doubles.rows), numbersOf(doubles.columns)};
}

}  // namespace fiducial::maps
