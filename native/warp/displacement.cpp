#include "warp/displacement.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "support/parallel.hpp"

namespace fiducial::warp {
namespace {

constexpr size_t kRowsPerTask = 32;
constexpr size_t kOrder = 4;
constexpr double kLeastArea = 1e-3;

// A bilinear patch keeps its side up everywhere if it does so at its four corners.
bool isFolded(const Displacement& d, int row, int column) {
  const std::array<Point, 4> corners{d.at(row, column), d.at(row + 1, column) + Point{1, 0},
                                     d.at(row + 1, column + 1) + Point{1, 1}, d.at(row, column + 1) + Point{0, 1}};
  for (size_t i = 0; i < 4; ++i) {
    if (!((corners[(i + 1) % 4] - corners[i]).cross(corners[(i + 3) % 4] - corners[i]) > kLeastArea)) return true;
  }
  return false;
}

// The two pixels that give the value at a corner, and the weight of the second.
struct Pair {
  int first;
  int second;
  double weight;
};

Pair pairAt(int corner, int begin, int end) {
  const int first = std::max(begin, std::min(corner - 1, end - 2));
  return {first, std::min(first + 1, end - 1), corner - first - 0.5};
}

}  // namespace

std::optional<Point> findFold(const Displacement& displacement, const Box& box) {
  std::vector<std::optional<Point>> folds(static_cast<size_t>(box.bottom - box.top));
  parallelRanges(folds.size(), kRowsPerTask, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const int row = box.top + static_cast<int>(i);
      for (int column = box.left; column < box.right && !folds[i]; ++column) {
        if (isFolded(displacement, row, column))
          folds[i] = Point{static_cast<double>(row), static_cast<double>(column)};
      }
    }
  });
  const auto first = std::ranges::find_if(folds, [](const auto& fold) { return fold.has_value(); });
  return first == folds.end() ? std::nullopt : *first;
}

void evaluateSurface(std::span<const double> coefficients, size_t height, const Bases& rows, const Bases& columns,
                     std::span<float> into) {
  const size_t width = coefficients.size() / height;
  const auto fits = [](const Bases& bases, size_t count) {
    return std::ranges::all_of(bases.first,
                               [&](int32_t i) { return i >= 0 && static_cast<size_t>(i) + kOrder <= count; });
  };
  if (!fits(rows, height) || !fits(columns, width)) throw std::invalid_argument("a basis lies outside the surface");

  parallelRanges(rows.first.size(), kRowsPerTask, [&](size_t begin, size_t end) {
    std::vector<double> curve(width);
    const auto combine = [](const Bases& bases, size_t at, const double* values) {
      double sum = 0;
      for (size_t k = 0; k < kOrder; ++k) sum += bases.weights[at * kOrder + k] * values[bases.first[at] + k];
      return sum;
    };
    for (size_t row = begin; row < end; ++row) {
      for (size_t i = 0; i < width; ++i) curve[i] = combine(rows, row, &coefficients[i * height]);
      for (size_t column = 0; column < columns.first.size(); ++column) {
        into[row * columns.first.size() + column] = static_cast<float>(combine(columns, column, curve.data()));
      }
    }
  });
}

void centresToCorners(std::span<const float> centres, size_t columns, const Box& box, std::span<float> corners) {
  parallelRanges(static_cast<size_t>(box.bottom - box.top + 1), kRowsPerTask, [&](size_t begin, size_t end) {
    for (size_t row = box.top + begin; row < box.top + end; ++row) {
      const Pair down = pairAt(static_cast<int>(row), box.top, box.bottom);
      for (int column = box.left; column <= box.right; ++column) {
        const Pair across = pairAt(column, box.left, box.right);
        const auto along = [&](int line) {
          const float* values = &centres[line * columns];
          return values[across.first] + across.weight * (values[across.second] - values[across.first]);
        };
        const double first = along(down.first);
        corners[row * (columns + 1) + column] = static_cast<float>(first + down.weight * (along(down.second) - first));
      }
    }
  });
}

}  // namespace fiducial::warp
