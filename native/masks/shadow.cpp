#include "masks/shadow.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <queue>
#include <vector>

#include "support/rank.hpp"

namespace fiducial::cpu {
namespace {

// A shadow covers no more of the image than this.
constexpr double kLargestShadow = 0.2;
// A shadow is darker than its surroundings by at least this share of their level.
constexpr float kLeastContrast = 0.1F;
constexpr long kSmoothingRadius = 2;
constexpr int kWidestGap = 64;
constexpr long kSteepestSlant = 2;  // Pixels along a gap for each one across it.

struct Place {
  long row = 0;
  long column = 0;

  Place operator+(Place step) const { return {row + step.row, column + step.column}; }
};

constexpr std::array<Place, 4> kSteps{{{0, -1}, {0, 1}, {-1, 0}, {1, 0}}};

// The smoothed image over the median of its wider surroundings. A shadow then has one level, however the scattering
// falls off along it, and a dim edge of the detector is none.
class Relief {
 public:
  explicit Relief(const Image& image)
      : image_(image), rows_(static_cast<long>(image.layout.rows)), columns_(static_cast<long>(image.layout.columns)) {
    measureBackground();
  }

  bool holds(Place at) const { return at.row >= 0 && at.row < rows_ && at.column >= 0 && at.column < columns_; }
  size_t indexOf(Place at) const { return static_cast<size_t>(at.row * columns_ + at.column); }

  // NaN where no pixel nearby is usable.
  float levelAt(Place at) const {
    const double y = static_cast<double>(at.row) * kCells / static_cast<double>(rows_);
    const double x = static_cast<double>(at.column) * kCells / static_cast<double>(columns_);
    const auto along = [&](const auto& line) {
      return std::lerp(line[static_cast<size_t>(x)], line[static_cast<size_t>(x) + 1], x - std::floor(x));
    };
    const auto top = static_cast<size_t>(y);
    return static_cast<float>((smoothedAt(at) - offset_) /
                              std::lerp(along(background_[top]), along(background_[top + 1]), y - std::floor(y)));
  }

 private:
  // The background is known at the corners of a grid of cells, from samples up to a sixth of the image away.
  static constexpr long kCells = 24;
  static constexpr long kSamplesPerCell = 6;
  static constexpr long kSamples = kCells * kSamplesPerCell;
  static constexpr long kReach = kSamples / 6;

  double smoothedAt(Place at) const {
    return withSampleType(image_.layout.type, [&](auto sample) {
      const auto* pixels = reinterpret_cast<const decltype(sample)*>(image_.pixels);
      double sum = 0;
      int count = 0;
      for (long down = -kSmoothingRadius; down <= kSmoothingRadius; ++down) {
        for (long right = -kSmoothingRadius; right <= kSmoothingRadius; ++right) {
          const Place near = at + Place{down, right};
          if (!holds(near) || (image_.flags[indexOf(near)] & image_.hiddenFlags)) continue;
          const auto value = static_cast<double>(pixels[indexOf(near)]);
          if (!std::isfinite(value)) continue;
          sum += value;
          ++count;
        }
      }
      return count > 0 ? sum / count : NAN;
    });
  }

  static double medianAbout(std::span<const double> samples, long row, long column) {
    std::vector<double> near;
    for (long y = std::max(0L, row - kReach); y < std::min(kSamples, row + kReach); ++y) {
      for (long x = std::max(0L, column - kReach); x < std::min(kSamples, column + kReach); ++x) {
        if (!std::isnan(samples[y * kSamples + x])) near.push_back(samples[y * kSamples + x]);
      }
    }
    if (near.empty()) return 0;
    return std::max(0.0, valueOfRank(near, near.size() / 2));
  }

  // A frame with its dark still in it has an offset that no shadow removes. Most of its darkest level is taken for it.
  static double offsetOf(std::vector<double> samples) {
    std::erase_if(samples, [](double sample) { return std::isnan(sample); });
    if (samples.empty()) return 0;
    return std::max(0.0, 0.8 * valueOfRank(samples, samples.size() / 500));
  }

  void measureBackground() {
    std::vector<double> samples(kSamples * kSamples);
    for (long i = 0; i < kSamples * kSamples; ++i) {
      samples[i] = smoothedAt({i / kSamples * rows_ / kSamples, i % kSamples * columns_ / kSamples});
    }
    offset_ = offsetOf(samples);
    for (double& sample : samples) sample -= offset_;
    double mean = 0;
    for (long y = 0; y <= kCells; ++y) {
      for (long x = 0; x <= kCells; ++x) {
        background_[y][x] = medianAbout(samples, y * kSamplesPerCell, x * kSamplesPerCell);
        mean += background_[y][x] / ((kCells + 1) * (kCells + 1));
      }
    }
    // Parts of a frame, or all of a sparse one, may have no background to divide by.
    for (auto& line : background_) {
      for (double& level : line) level = mean > 0 ? std::max(level, mean / 20) : 1;
    }
  }

  const Image& image_;
  long rows_;
  long columns_;
  double offset_ = 0;
  std::array<std::array<double, kCells + 1>, kCells + 1> background_{};
};

struct Flooded {
  float level;    // At which rising water reaches the pixel.
  uint32_t at;    // The pixel.
  uint32_t from;  // Its neighbour that the water came from, or the pixel on a gap's other side.

  auto operator<=>(const Flooded&) const = default;
};

// The pixels in the order in which water rising from `seed` covers them.
std::vector<Flooded> flood(const Image& image, Place seed, size_t most) {
  const Relief relief(image);
  const auto columns = static_cast<long>(image.layout.columns);
  std::priority_queue<Flooded, std::vector<Flooded>, std::greater<>> shore;
  std::vector<bool> seen(image.layout.pixels());
  const auto land = [&](Place from, Place to) {
    if (!relief.holds(to) || seen[relief.indexOf(to)]) return true;
    const float level = relief.levelAt(to);
    if (std::isnan(level)) return false;
    seen[relief.indexOf(to)] = true;
    shore.push({level, static_cast<uint32_t>(relief.indexOf(to)), static_cast<uint32_t>(relief.indexOf(from))});
    return true;
  };
  const auto reach = [&](Place from, Place step) {
    Place to = from + step;
    long crossed = 0;
    for (; crossed <= kWidestGap && !land(from, to); ++crossed) to = to + step;
    if (crossed > kWidestGap) return;
    // An arm that meets a gap at a slant comes out of it further along.
    for (long aside = -kSteepestSlant * crossed; aside <= kSteepestSlant * crossed; ++aside) {
      land(from, to + Place{aside * step.column, aside * step.row});
    }
  };
  // The seed itself may lie in a gap.
  for (const Place step : kSteps) reach(seed, step);
  std::vector<Flooded> covered;
  while (!shore.empty() && covered.size() < most) {
    Flooded next = shore.top();
    shore.pop();
    if (!covered.empty()) next.level = std::max(next.level, covered.back().level);
    covered.push_back(next);
    for (const Place step : kSteps) reach({next.at / columns, next.at % columns}, step);
  }
  return covered;
}

size_t countUpTo(std::span<const Flooded> covered, double level) {
  return static_cast<size_t>(std::ranges::upper_bound(covered, level, {}, &Flooded::level) - covered.begin());
}

// The level of what lies round the shadow.
float surroundingsOf(std::span<const Flooded> covered, size_t most) {
  // Where the flood is walled in before it spills, its brightest pixels say nothing, so take the typical one.
  const float spill = covered[covered.size() < most ? covered.size() / 2 : covered.size() - 1].level;
  const float bottom = covered.front().level;
  if (bottom > 1 - kLeastContrast) return spill;
  // Powder rings hold the flood far above the background, which is 1. A halo does so too, but at the shadow's own edge.
  const float background = std::min(1.0F, spill);
  const size_t core = countUpTo(covered, (bottom + background) / 2);
  return std::clamp(covered[std::min(2 * core, covered.size() - 1)].level, background, spill);
}

}  // namespace

bool floodShadow(const Image& image, size_t row, size_t column, double share, std::span<uint8_t> into) {
  const auto most = static_cast<size_t>(kLargestShadow * static_cast<double>(into.size()));
  const std::vector<Flooded> covered = flood(image, {static_cast<long>(row), static_cast<long>(column)}, most);
  if (covered.empty()) return false;
  const float bottom = covered.front().level;
  const float top = surroundingsOf(covered, most);
  if (!(top - bottom > kLeastContrast * std::abs(top))) return false;
  std::ranges::fill(into, 0);
  const auto columns = static_cast<long>(image.layout.columns);
  for (const Flooded& pixel : std::span(covered).first(countUpTo(covered, bottom + share * (top - bottom)))) {
    const Place from{pixel.from / columns, pixel.from % columns};
    const Place way{pixel.at / columns - from.row, pixel.at % columns - from.column};
    const long steps = std::max(std::abs(way.row), std::abs(way.column));
    for (long i = 0; i <= steps; ++i) {
      into[(from.row + way.row * i / steps) * columns + from.column + way.column * i / steps] = 1;
    }
  }
  return true;
}

}  // namespace fiducial::cpu
