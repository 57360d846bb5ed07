#include <algorithm>

#include "maps/defects.hpp"

namespace fiducial::maps {
namespace {

constexpr uint32_t kOwnDefects = Dead | Weak | Hot | Noisy | Stuck;
constexpr size_t kShortestLine = 16;
// A line is bad when this share of it is, and is masked whole from the second share on.
constexpr double kBadLineShare = 0.5;
constexpr double kWholeLineShare = 0.8;

std::vector<size_t> markLines(const Lines& lines, std::span<uint32_t> mask) {
  std::vector<uint8_t> isBad(lines.count);
  parallelRanges(lines.count, 16, [&](size_t begin, size_t end) {
    for (size_t line = begin; line < end; ++line) {
      double present = 0;
      double defective = 0;
      for (size_t along = 0; along < lines.length; ++along) {
        present += !(mask[lines.pixel(line, along)] & (Gap | Masked));
        defective += (mask[lines.pixel(line, along)] & kOwnDefects) != 0;
      }
      isBad[line] = present >= kShortestLine && defective >= kBadLineShare * present;
      for (size_t along = 0; isBad[line] && along < lines.length; ++along) {
        uint32_t& bits = mask[lines.pixel(line, along)];
        if (bits & kOwnDefects || (!bits && defective >= kWholeLineShare * present)) bits |= BadLine;
      }
    }
  });
  std::vector<size_t> numbers;
  for (size_t line = 0; line < lines.count; ++line) {
    if (isBad[line]) numbers.push_back(line);
  }
  return numbers;
}

// Three or more defects that touch, at an edge or a corner. Each of them has two such neighbours or touches one
// that has.
void markClusters(const Grid& grid, std::span<uint32_t> mask) {
  const auto counts = [&](size_t pixel) { return mask[pixel] & kOwnDefects && !(mask[pixel] & BadLine); };
  std::vector<size_t> touching;
  for (size_t pixel = 0; pixel < mask.size(); ++pixel) {
    if (!counts(pixel)) continue;
    const size_t down = pixel / grid.columns;
    const size_t across = pixel % grid.columns;
    touching.clear();
    for (size_t row = down - (down > 0); row < std::min(down + 2, grid.rows); ++row) {
      for (size_t column = across - (across > 0); column < std::min(across + 2, grid.columns); ++column) {
        if (counts(row * grid.columns + column)) touching.push_back(row * grid.columns + column);
      }
    }
    if (touching.size() < 3) continue;
    for (const size_t member : touching) mask[member] |= Cluster;
  }
}

}  // namespace

LineNumbers markDefects(const Grid& grid, const DefectScores& scores, const Thresholds& thresholds,
                        std::span<uint32_t> mask) {
  forEachPixel(grid.pixels(), [&](size_t i) {
    uint32_t bits = scores.certain[i];
    if (scores.response[i] < thresholds.dead) bits |= Dead;
    if (scores.weak[i] > thresholds.weak && !(bits & Dead)) bits |= Weak;
    if (scores.hot[i] > thresholds.hot) bits |= Hot;
    if (scores.noisy[i] > thresholds.noisy) bits |= Noisy;
    mask[i] = bits;
  });
  LineNumbers lines{markLines(Lines::rowsOf(grid), mask), markLines(Lines::columnsOf(grid), mask)};
  markClusters(grid, mask);
  return lines;
}

}  // namespace fiducial::maps
