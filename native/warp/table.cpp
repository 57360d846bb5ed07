#include "warp/table.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/parallel.hpp"
#include "warp/source_grid.hpp"

namespace fiducial::warp {
namespace {

constexpr int kStripRows = 16;
// A position this near to a pixel's centre or edge is on it, so that rounding spreads no flag.
constexpr double kSnap = 1e-5 / std::numbers::pi;
constexpr double kLeastShare = 1e-10;

double snapped(double x) { return std::abs(x - std::rint(x)) <= kSnap ? std::rint(x) : x; }
Point snapped(Point p) { return {snapped(p.row), snapped(p.column)}; }

// One axis of a WarpSource, if every tap with a weight lies from `begin` to `end`.
std::optional<std::pair<int, float>> tapsAt(double position, int taps, int begin, int end) {
  const double index = taps == 1 ? std::floor(snapped(position)) : snapped(position - 0.5);
  const double first = std::floor(index);
  const int reach = index > first ? taps / 2 : 0;
  if (!(first - std::max(reach - 1, 0) >= begin && first + reach < end)) return std::nullopt;
  return std::pair{static_cast<int>(first), static_cast<float>(index - first)};
}

std::optional<WarpSource> sourceAt(const SourceGrid& grid, int row, int column, const Box& box,
                                   const TableMaker& table) {
  const Point centre = grid.at(row, column);
  const auto down = tapsAt(centre.row, table.settings.taps, box.top, box.bottom);
  const auto across = tapsAt(centre.column, table.settings.taps, box.left, box.right);
  const double area = std::abs((centre - grid.at(row, column - 1)).cross(centre - grid.at(row - 1, column)));
  if (!down || !across || !std::isfinite(area)) return std::nullopt;
  return WarpSource{down->first * table.columns + across->first, down->second, across->second,
                    table.settings.keepsFlux ? static_cast<float>(area) : 1.0F};
}

// The integral of clamp(row, 0, 1) along a line, over the columns from 0 to 1. Round a polygon, these add up to the
// area that it shares with the unit square.
double areaUnder(Point from, Point to) {
  const double begin = std::clamp(from.column, 0.0, 1.0);
  const double end = std::clamp(to.column, 0.0, 1.0);
  if (begin == end) return 0;
  const double slope = (to.row - from.row) / (to.column - from.column);
  const auto [low, high] =
      std::minmax({from.row + slope * (begin - from.column), from.row + slope * (end - from.column)});
  const double clampedLow = std::clamp(low, 0.0, 1.0);
  const double clampedHigh = std::clamp(high, 0.0, 1.0);
  if (clampedLow == clampedHigh) return (end - begin) * clampedLow;
  const double inside = (clampedHigh - clampedLow) * (clampedHigh + clampedLow) / 2;
  return (end - begin) * (inside + std::max(high - 1, 0.0)) / (high - low);
}

// Adds nothing unless the box holds the whole pixel. Output pixels tile the source, so each share is given once.
void addOverlaps(const SourceGrid& grid, int row, int column, const Box& box, const TableMaker& table,
                 std::vector<WarpOverlap>& overlaps) {
  const std::array corners{snapped(grid.at(row - 1, column - 1)), snapped(grid.at(row, column - 1)),
                           snapped(grid.at(row, column)), snapped(grid.at(row - 1, column))};
  if (!std::ranges::all_of(corners, [&](Point corner) { return box.holds(corner); })) return;
  const auto [top, bottom] = std::ranges::minmax(corners, {}, &Point::row);
  const auto [left, right] = std::ranges::minmax(corners, {}, &Point::column);
  const double area = std::abs((corners[2] - corners[0]).cross(corners[3] - corners[1])) / 2;
  for (int r = static_cast<int>(top.row); r < bottom.row; ++r) {
    for (int c = static_cast<int>(left.column); c < right.column; ++c) {
      const Point origin{static_cast<double>(r), static_cast<double>(c)};
      double share = 0;
      for (size_t i = 0; i < 4; ++i) share += areaUnder(corners[i] - origin, corners[(i + 1) % 4] - origin);
      if (std::abs(share) < kLeastShare) continue;
      overlaps.push_back(
          {r * table.columns + c, static_cast<float>(std::abs(share) / (table.settings.keepsFlux ? 1 : area))});
    }
  }
}

struct Strip {
  std::vector<WarpOverlap> overlaps;
  double largestError = 0;
  size_t pixelsWithData = 0;
};

// Fills the table's rows from `top` on. Until the strips are joined, `starts` counts from each strip's beginning.
Strip fillStrip(const std::vector<ModuleMapping>& modules, int top, TableMaker& table) {
  struct Piece {
    Box output;
    Box source;
    SourceGrid grid;
  };
  Strip strip;
  const int bottom = std::min(top + kStripRows, table.rows);
  std::vector<Piece> pieces;
  for (const ModuleMapping& module : modules) {
    Box box = module.outputBox();
    box = {std::max(box.top, top), box.left, std::min(box.bottom, bottom), box.right};
    if (box.top >= box.bottom || box.left >= box.right) continue;
    pieces.push_back({box, module.sourceBox(), {module, box, table.settings.gridPitch, table.isByArea() ? 1 : 0.5}});
    strip.largestError = std::max(strip.largestError, pieces.back().grid.largestError());
  }

  for (int row = top; row < bottom; ++row) {
    for (int column = 0; column < table.columns; ++column) {
      const size_t pixel = static_cast<size_t>(row) * table.columns + column;
      const size_t before = strip.overlaps.size();
      std::optional<WarpSource> source;
      for (const auto& [output, box, grid] : pieces) {
        if (!output.holds({row + 0.5, column + 0.5})) continue;
        if (table.isByArea()) {
          addOverlaps(grid, row, column, box, table, strip.overlaps);
        } else if (!source) {
          source = sourceAt(grid, row, column, box, table);
        }
      }
      strip.pixelsWithData += source || strip.overlaps.size() > before;
      if (table.isByArea()) {
        table.starts[pixel] = static_cast<uint32_t>(before);
      } else {
        table.sources[pixel] = source.value_or(WarpSource{-1, 0, 0, 0});
      }
    }
  }
  return strip;
}

void joinOverlaps(std::vector<Strip>& strips, TableMaker& table) {
  std::vector<size_t> offsets{0};
  for (const Strip& strip : strips) offsets.push_back(offsets.back() + strip.overlaps.size());
  if (offsets.back() > UINT32_MAX) throw Error("out-of-memory", "The frames are too large for the area kernel.");
  table.overlaps = Buffer<WarpOverlap>(offsets.back());
  table.starts[table.pixels()] = static_cast<uint32_t>(offsets.back());
  parallelRanges(table.pixels(), static_cast<size_t>(kStripRows) * table.columns, [&](size_t begin, size_t end) {
    const size_t index = begin / table.columns / kStripRows;
    for (size_t pixel = begin; pixel < end; ++pixel) table.starts[pixel] += static_cast<uint32_t>(offsets[index]);
    std::ranges::copy(std::exchange(strips[index].overlaps, {}), table.overlaps.data() + offsets[index]);
  });
}

}  // namespace

TableMaker::TableMaker(const Mapping& mapping, const Settings& chosen)
    : settings(chosen),
      rows(mapping.frame.bottom),
      columns(mapping.frame.right),
      sources(isByArea() ? 0 : pixels()),
      starts(isByArea() ? pixels() + 1 : 0) {
  std::vector<ModuleMapping> modules;
  for (const MappedModule& module : mapping.modules)
    modules.emplace_back(mapping, module, 2.0 * settings.gridPitch + 2);
  std::vector<Strip> strips(divideUp(rows, kStripRows));
  parallelFor(strips.size(),
              [&](size_t i) { strips[i] = fillStrip(modules, static_cast<int>(i) * kStripRows, *this); });
  for (const Strip& strip : strips) {
    largestPositionError = std::max(largestPositionError, strip.largestError);
    pixelsWithData += strip.pixelsWithData;
  }
  if (isByArea()) joinOverlaps(strips, *this);
}

}  // namespace fiducial::warp
