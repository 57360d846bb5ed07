#include "rings/holes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/buffer.hpp"
#include "support/rank.hpp"

namespace fiducial::holes {
namespace {

constexpr int kTiles = 6;
constexpr size_t kMostSpots = 500'000;
constexpr int kMostIterations = 200;
constexpr double kSettled = 1e-4;
constexpr double kLeastSignificance = 6;
constexpr double kSigmaPerDeviation = 1.4826;

float quantile(std::vector<float>& values, double share) {
  if (values.empty()) return NAN;
  return valueOfRank(values, static_cast<size_t>(share * static_cast<double>(values.size() - 1)));
}

// The least of the four pixels round a corner, which one hot pixel cannot raise.
float eroded(const Image& image, int row, int column) {
  const float a = image.at(row - 1, column - 1), b = image.at(row - 1, column);
  const float c = image.at(row, column - 1), d = image.at(row, column);
  return std::isnan(a + b + c + d) ? NAN : std::min({a, b, c, d});
}

// Half way from the background to the peaks of the brighter tiles.
float thresholdOf(const Image& image) {
  std::vector<float> peaks, backgrounds, values;
  for (int tile = 0; tile < kTiles * kTiles; ++tile) {
    values.clear();
    const int down = tile / kTiles, across = tile % kTiles;
    for (int row = down * image.rows / kTiles; row < (down + 1) * image.rows / kTiles; ++row) {
      for (int column = across * image.columns / kTiles; column < (across + 1) * image.columns / kTiles; ++column) {
        if (const float value = eroded(image, row, column); !std::isnan(value)) values.push_back(value);
      }
    }
    if (values.empty()) continue;
    peaks.push_back(std::ranges::max(values));
    backgrounds.push_back(quantile(values, 0.2));
  }
  return (quantile(peaks, 0.75) + quantile(backgrounds, 0.75)) / 2;
}

template <typename Visit>
void forPixelsWithin(const Image& image, Point centre, double reach, const Visit& visit) {
  for (int row = static_cast<int>(std::floor(centre.row - reach)); row < centre.row + reach; ++row) {
    for (int column = static_cast<int>(std::floor(centre.column - reach)); column < centre.column + reach; ++column) {
      const Point offset = Point{row + 0.5, column + 0.5} - centre;
      const double squared = offset.row * offset.row + offset.column * offset.column;
      if (squared < reach * reach) visit(offset, squared, image.at(row, column));
    }
  }
}

// A plane, since a slope would pull the centroid.
struct Background {
  Point origin;
  double level = 0;
  Point slope;
  double noise = 0;

  double at(Point p) const {
    return level + slope.row * (p.row - origin.row) + slope.column * (p.column - origin.column);
  }
};

// By least squares on the window's rim, without its hot pixels.
Background backgroundAt(const Image& image, Point centre, double window) {
  std::vector<std::pair<Point, float>> rim;
  forPixelsWithin(image, centre, window + 1, [&](Point offset, double squared, float value) {
    if (squared > (window - 1) * (window - 1) && !std::isnan(value)) rim.emplace_back(centre + offset, value);
  });
  Background plane;
  const auto medianOf = [&](const auto& measure) {
    std::vector<float> values;
    for (const auto& [place, value] : rim) values.push_back(static_cast<float>(measure(value - plane.at(place))));
    return quantile(values, 0.5);
  };
  const auto noiseOf = [&] { return kSigmaPerDeviation * medianOf([](double miss) { return std::abs(miss); }); };
  plane.level = medianOf([](double miss) { return miss; });
  const double limit = kLeastSignificance * noiseOf();
  std::erase_if(rim, [&](const auto& pixel) { return std::abs(pixel.second - plane.level) > limit; });

  plane = {};
  for (const auto& [place, value] : rim) {
    plane.origin = plane.origin + place * (1.0 / static_cast<double>(rim.size()));
    plane.level += value / static_cast<double>(rim.size());
  }
  Point byRow, byColumn, moment;
  for (const auto& [place, value] : rim) {
    const Point offset = place - plane.origin;
    byRow = byRow + offset * offset.row;
    byColumn = byColumn + offset * offset.column;
    moment = moment + offset * (value - plane.level);
  }
  plane.slope = Point{moment.cross(byColumn), byRow.cross(moment)} * (1 / byRow.cross(byColumn));
  plane.noise = noiseOf();
  return plane;
}

// The centroid under a window that falls smoothly to zero and follows it. For a symmetric hole it has no bias.
std::optional<Point> settle(const Image& image, Point centre, Point light, double window,
                            const Background& background) {
  for (int i = 0; i < kMostIterations; ++i) {
    double total = 0;
    Point moment;
    forPixelsWithin(image, centre, window, [&](Point offset, double squared, float value) {
      if (std::isnan(value)) return;
      const double taper = 1 - squared / (window * window);
      const double evening = 1 - light.row * offset.row - light.column * offset.column;
      const double weight = taper * taper * evening * (value - background.at(centre + offset));
      total += weight;
      moment = moment + offset * weight;
    });
    const double step = std::hypot(moment.row, moment.column) / total;
    if (!(total > 0 && step < window)) return std::nullopt;
    centre = centre + moment * (1 / total);
    if (step < kSettled) return centre;
  }
  return std::nullopt;
}

}  // namespace

float Image::at(int row, int column) const {
  if (row < 0 || row >= rows || column < 0 || column >= columns) return NAN;
  return sign * values[static_cast<size_t>(row) * columns + column];
}

std::vector<Spot> findSpots(const Image& image) {
  const float threshold = thresholdOf(image);
  Buffer<uint8_t> isTaken(image.values.size());
  std::vector<Spot> spots;
  std::vector<std::array<int, 2>> open;
  const auto take = [&](int row, int column) {
    if (!(eroded(image, row, column) > threshold)) return;
    if (!std::exchange(isTaken[static_cast<size_t>(row) * image.columns + column], 1)) open.push_back({row, column});
  };
  for (int row = 1; row < image.rows && spots.size() < kMostSpots; ++row) {
    for (int column = 1; column < image.columns; ++column) {
      Point sum;
      double area = 0;
      for (take(row, column); !open.empty(); ++area) {
        const auto [r, c] = open.back();
        open.pop_back();
        sum = sum + Point{static_cast<double>(r), static_cast<double>(c)};
        for (int i = 0; i < 9; ++i) take(r + i / 3 - 1, c + i % 3 - 1);
      }
      // The erosion took about this much off the radius.
      if (area > 0) spots.push_back({sum * (1 / area), std::sqrt(area / std::numbers::pi) + 0.6});
    }
  }
  return spots;
}

std::optional<Hole> centreHole(const Image& image, Point guess, Point light, double radius, double window) {
  std::optional<Point> centre = settle(image, guess, light, window, backgroundAt(image, guess, window));
  if (!centre) return std::nullopt;
  const Background background = backgroundAt(image, *centre, window);
  centre = settle(image, *centre, light, window, background);
  if (!centre) return std::nullopt;

  bool isCut = false;
  std::vector<float> core;
  forPixelsWithin(image, *centre, std::min(window, 1.5 * radius + 1), [&](Point, double squared, float value) {
    isCut |= std::isnan(value);
    if (squared < radius * radius) core.push_back(value);
  });
  if (isCut) return std::nullopt;
  const double contrast = quantile(core, 0.5) - background.at(*centre);
  if (!(contrast > kLeastSignificance * background.noise / std::sqrt(core.size()))) return std::nullopt;
  return Hole{*centre, contrast};
}

}  // namespace fiducial::holes
