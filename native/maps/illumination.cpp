#include "maps/illumination.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace fiducial::maps {
namespace {

constexpr size_t kTerms = 6;
using Terms = std::array<double, kTerms>;

Terms termsAt(double y, double x) { return {1, y, x, y * y, y * x, x * x}; }

// The means over a small square of pixels, so that a fit need not visit each.
struct Cell {
  double weight = 0;
  double row = 0;
  double column = 0;
  double logarithm = 0;
};

// Gaussian elimination, which needs no pivoting on normal equations.
Terms solve(std::array<Terms, kTerms> matrix, Terms right) {
  for (size_t pivot = 0; pivot < kTerms; ++pivot) {
    for (size_t row = 0; row < kTerms; ++row) {
      if (row == pivot) continue;
      const double factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (size_t column = 0; column < kTerms; ++column) matrix[row][column] -= factor * matrix[pivot][column];
      right[row] -= factor * right[pivot];
    }
  }
  for (size_t row = 0; row < kTerms; ++row) right[row] /= matrix[row][row];
  return right;
}

class Surface {
 public:
  Surface(const Grid& grid, std::span<const float> image, double width)
      : width_(width),
        side_(std::max<size_t>(1, static_cast<size_t>(width / 4))),
        cellGrid_{divideUp(grid.rows, side_), divideUp(grid.columns, side_)},
        cells_(cellGrid_.pixels()),
        nodeGrid_{nodeBefore(grid.rows - 1) + 2, nodeBefore(grid.columns - 1) + 2},
        nodes_(nodeGrid_.pixels()) {
    parallelRanges(grid.rows, side_, [&](size_t begin, size_t end) {
      for (size_t pixel = begin * grid.columns; pixel < end * grid.columns; ++pixel) {
        if (image[pixel] > 0) add(pixel / grid.columns, pixel % grid.columns, image[pixel]);
      }
    });
    parallelFor(nodes_.size(), [&](size_t node) { nodes_[node] = fit(node); });
  }

  // The four fits around a pixel, blended.
  double at(size_t row, size_t column) const {
    double logarithm = 0;
    for (const size_t down : {nodeBefore(row), nodeBefore(row) + 1}) {
      for (const size_t across : {nodeBefore(column), nodeBefore(column) + 1}) {
        const double y = static_cast<double>(row) / width_ - static_cast<double>(down);
        const double x = static_cast<double>(column) / width_ - static_cast<double>(across);
        const Terms terms = termsAt(y, x);
        const Terms& node = nodes_[down * nodeGrid_.columns + across];
        logarithm +=
            (1 - std::abs(y)) * (1 - std::abs(x)) * std::inner_product(terms.begin(), terms.end(), node.begin(), 0.0);
      }
    }
    return std::exp(logarithm);
  }

 private:
  size_t nodeBefore(size_t index) const { return static_cast<size_t>(static_cast<double>(index) / width_); }

  void add(size_t row, size_t column, double value) {
    Cell& cell = cells_[row / side_ * cellGrid_.columns + column / side_];
    ++cell.weight;
    cell.row += (static_cast<double>(row) - cell.row) / cell.weight;
    cell.column += (static_cast<double>(column) - cell.column) / cell.weight;
    cell.logarithm += (std::log(value) - cell.logarithm) / cell.weight;
  }

  std::array<size_t, 2> cellsAround(double node, size_t count) const {
    const auto cellAt = [&](double place) {
      return static_cast<size_t>(std::clamp(place * width_ / static_cast<double>(side_), 0.0, 1.0 * count));
    };
    return {cellAt(node - 4), cellAt(node + 4)};
  }

  Terms fit(size_t node) const {
    const auto down = static_cast<double>(node / nodeGrid_.columns);
    const auto across = static_cast<double>(node % nodeGrid_.columns);
    const auto [top, bottom] = cellsAround(down, cellGrid_.rows);
    const auto [left, right] = cellsAround(across, cellGrid_.columns);
    std::array<Terms, kTerms> matrix{};
    Terms sums{};
    for (size_t row = top; row < bottom; ++row) {
      for (const Cell& cell : cells_.span().subspan(row * cellGrid_.columns + left, right - left)) {
        const Terms terms = termsAt(cell.row / width_ - down, cell.column / width_ - across);
        const double weight = cell.weight * std::exp(-(terms[3] + terms[5]) / 2);
        for (size_t i = 0; i < kTerms; ++i) {
          sums[i] += weight * terms[i] * cell.logarithm;
          for (size_t j = 0; j < kTerms; ++j) matrix[i][j] += weight * terms[i] * terms[j];
        }
      }
    }
    // Where the pixels around lie on a line, a trace of damping settles the terms that they leave open.
    for (size_t i = 1; i < kTerms; ++i) matrix[i][i] += 1e-8 * matrix[0][0];
    return solve(matrix, sums);
  }

  double width_;
  size_t side_;
  Grid cellGrid_;
  Buffer<Cell> cells_;
  Grid nodeGrid_;
  Buffer<Terms> nodes_;
};

}  // namespace

void fitIllumination(const Grid& grid, std::span<const float> image, double width, std::span<float> shape) {
  const Surface surface(grid, image, width);
  forEachPixel(grid.pixels(),
               [&](size_t i) { shape[i] = static_cast<float>(surface.at(i / grid.columns, i % grid.columns)); });
}

}  // namespace fiducial::maps
