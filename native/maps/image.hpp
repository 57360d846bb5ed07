#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "support/buffer.hpp"
#include "support/parallel.hpp"

namespace fiducial::maps {

struct Grid {
  size_t rows = 0;
  size_t columns = 0;

  size_t pixels() const { return rows * columns; }
};

template <typename Task>
void forEachPixel(size_t pixels, const Task& task) {
  parallelRanges(pixels, size_t{1} << 14, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) task(i);
  });
}

// One float for each pixel, NaN where it has no value.
struct Image {
  explicit Image(const Grid& shape) : grid(shape), values(shape.pixels()) {}

  template <typename ValueAt>
  Image(const Grid& shape, const ValueAt& valueAt) : Image(shape) {
    forEachPixel(grid.pixels(), [&](size_t i) { values[i] = static_cast<float>(valueAt(i)); });
  }

  float& operator[](size_t pixel) const { return values[pixel]; }
  float& at(size_t row, size_t column) const { return values[row * grid.columns + column]; }

  Grid grid;
  Buffer<float> values;
};

struct LineNumbers {
  std::vector<size_t> rows;
  std::vector<size_t> columns;
};

// The rows, or the columns, of a grid.
struct Lines {
  static Lines rowsOf(const Grid& grid) { return {grid.rows, grid.columns, grid.columns, 1}; }
  static Lines columnsOf(const Grid& grid) { return {grid.columns, grid.rows, 1, grid.columns}; }

  size_t pixel(size_t line, size_t along) const { return line * lineStep + along * pixelStep; }

  size_t count;
  size_t length;
  size_t lineStep;
  size_t pixelStep;
};

}  // namespace fiducial::maps
