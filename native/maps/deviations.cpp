#include "maps/deviations.hpp"

#include <algorithm>

#include "maps/robust.hpp"

namespace fiducial::maps {
namespace {

constexpr size_t kLineReach = 15;
constexpr double kOrdinaryLineSigmas = 6;

// The upper quartile of the sizes, unlike their median, stays above zero on coarsely digitised data.
Blocks scatterOf(const Image& residual) {
  constexpr double kQuartileInSigmas = 1.1503;
  const Image sizes(residual.grid, [&](size_t i) { return std::abs(residual[i]) / kQuartileInSigmas; });
  return Blocks::quantiles(sizes, 0.75).widened();
}

// A double pixel's excess is part of its level.
void raiseDoubleLines(const Image& image, const Lines& lines, const std::vector<bool>& isDouble, const Image& level) {
  for (size_t line = 0; line < lines.count; ++line) {
    if (!isDouble[line]) continue;
    const Image values(Grid{1, lines.length}, [&](size_t along) { return image[lines.pixel(line, along)]; });
    const Image own = runningMedian(values, Lines::rowsOf(values.grid), kLineReach);
    for (size_t along = 0; along < lines.length; ++along) {
      float& expected = level[lines.pixel(line, along)];
      expected = std::fmax(expected, own[along]);
    }
  }
}

// Each column, and often each row, has an amplifier's offset of its own. Only an offset unlike the others stays.
void removeLineOffsets(const Image& residual, const Lines& lines) {
  if (lines.length <= kLineReach) return;
  const Image offsets = runningMedian(residual, lines, kLineReach);
  const Blocks usual = scatterOf(offsets);
  forEachPixel(residual.grid.pixels(), [&](size_t i) {
    if (std::abs(offsets[i]) <= kOrdinaryLineSigmas * usual[i]) residual[i] -= offsets[i];
  });
}

// On a slope, the level is off by a few pixels' rise wherever its window is one-sided: at borders, gaps and steps.
Blocks riseOf(const Image& level, bool isRelative) {
  constexpr size_t kSpan = 8;
  const auto [rows, columns] = level.grid;
  const auto rise = [&](size_t from, size_t to) { return std::abs(level[to] - level[from]); };
  const Image rises(level.grid, [&](size_t i) {
    const float across = i % columns + kSpan < columns ? rise(i, i + kSpan) : NAN;
    const float down = i / columns + kSpan < rows ? rise(i, i + kSpan * columns) : NAN;
    return std::fmax(across, down) / (isRelative ? std::abs(level[i]) : 1);
  });
  return Blocks::quantiles(rises, 0.25);
}

}  // namespace

Deviations::Deviations(const Image& image, const DoublePixels& doubles, bool isRelative)
    : level(localLevel(image)), residual(image.grid), scatter(image.grid) {
  const Grid grid = image.grid;
  const double leastLevel =
      kDeadPatchShare * std::fmax(0, typicalOf(grid.pixels(), [&](size_t i) { return level[i]; }));
  const Blocks rise = riseOf(level, isRelative);
  raiseDoubleLines(image, Lines::rowsOf(grid), doubles.rows, level);
  raiseDoubleLines(image, Lines::columnsOf(grid), doubles.columns, level);
  forEachPixel(grid.pixels(), [&](size_t i) {
    // Where double lines cross, a pixel has four times the area and no peers.
    if (doubles.areaOf(i) == 4) level[i] = std::fmax(level[i], std::fmin(image[i], 3 * level[i]));
    residual[i] = !isRelative ? image[i] - level[i] : level[i] > leastLevel ? image[i] / level[i] - 1 : NAN;
  });
  removeLineOffsets(residual, Lines::columnsOf(grid));
  removeLineOffsets(residual, Lines::rowsOf(grid));
  const Blocks usual = scatterOf(residual);
  forEachPixel(grid.pixels(), [&](size_t i) {
    const double slope = std::isfinite(rise[i]) ? rise[i] / 4 : 0;
    const double own = usual[i];
    scatter[i] = static_cast<float>(std::sqrt(own * own + slope * slope) * doubles.areaOf(i));
  });
}

}  // namespace fiducial::maps
