#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace fiducial::warp {

// In pixels from the outer corner of the first one.
struct Point {
  double row = 0;
  double column = 0;

  Point operator+(Point other) const { return {row + other.row, column + other.column}; }
  Point operator-(Point other) const { return {row - other.row, column - other.column}; }
  Point operator*(double factor) const { return {row * factor, column * factor}; }
  double cross(Point other) const { return row * other.column - column * other.row; }
};

// Whole pixels; `bottom` and `right` are the first that are outside.
struct Box {
  int top = 0;
  int left = 0;
  int bottom = 0;
  int right = 0;

  bool holds(Point p) const { return p.row >= top && p.row <= bottom && p.column >= left && p.column <= right; }
};

// What is added to each pixel corner's position: (rows + 1) × (columns + 1) values, or none at all.
struct Displacement {
  std::span<const float> row;
  std::span<const float> column;
  size_t columns = 0;  // Of pixels.

  bool isAbsent() const { return row.empty(); }
  Point at(int cornerRow, int cornerColumn) const {
    const size_t corner = static_cast<size_t>(cornerRow) * (columns + 1) + static_cast<size_t>(cornerColumn);
    return {row[corner], column[corner]};
  }
};

// The first pixel of the box that is turned over, crushed or not finite.
std::optional<Point> findFold(const Displacement& displacement, const Box& box);

// The cubic B-splines that are not zero at each of some positions: the first one's index, and four values.
struct Bases {
  std::span<const int32_t> first;
  std::span<const double> weights;
};

// A bicubic surface at every crossing of some rows and columns. Its coefficients come column by column, `height` each.
void evaluateSurface(std::span<const double> coefficients, size_t height, const Bases& rows, const Bases& columns,
                     std::span<float> into);

// A box's corner values from those at its own pixels' centres, which are continued in a straight line beyond it.
void centresToCorners(std::span<const float> centres, size_t columns, const Box& box, std::span<float> corners);

}  // namespace fiducial::warp
