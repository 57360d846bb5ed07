#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>

// Where the pixels of a panel lie in its own frame if they are no even grid. core/instrument/placement/surfaces.ts is
// the same in TypeScript.
namespace fiducial::cpu {

// In metres: along the panel's rows, along its columns, and out of its plane.
using Local = std::array<double, 3>;

// The edges of a panel's rows, or of its columns.
struct Profile {
  std::span<const double> offsets;
  std::span<const double> lifts;

  // Straight between two edges, and on beyond the last.
  std::array<double, 2> at(double index) const {
    const auto first = static_cast<size_t>(std::clamp(index, 0.0, static_cast<double>(offsets.size() - 2)));
    const double share = index - static_cast<double>(first);
    const auto between = [&](std::span<const double> edges) {
      return edges[first] + share * (edges[first + 1] - edges[first]);
    };
    return {between(offsets), between(lifts)};
  }
};

// Two profiles, or else a table.
struct Surface {
  Profile rows;
  Profile columns;
  double stagger = 0;              // The columns by which every other row is moved on.
  std::span<const float> corners;  // [rows, columns, 4, 3], as in pyFAI.
  size_t width = 0;

  bool sharesCorners() const { return corners.empty() && stagger == 0; }

  // The point of a pixel that lies `down` and `along` from its first corner, in shares of its sides.
  Local at(size_t row, size_t column, double down, double along) const {
    if (corners.empty()) {
      const auto [first, rowLift] = rows.at(static_cast<double>(row) + down);
      const auto [second, columnLift] = columns.at(static_cast<double>(column) + along + (row % 2 ? stagger : 0));
      return {first, second, rowLift + columnLift};
    }
    const float* own = &corners[(row * width + column) * 12];
    const auto part = [&](size_t axis) {
      return (1 - along) * ((1 - down) * own[axis] + down * own[3 + axis]) +
             along * (down * own[6 + axis] + (1 - down) * own[9 + axis]);
    };
    return {part(1), part(2), part(0)};
  }
};

}  // namespace fiducial::cpu
