#pragma once

#include <vector>

#include "maps/image.hpp"

namespace fiducial::maps {

// The rows and columns of larger pixels that bridge the edges of two readout chips. They come in pairs.
struct DoublePixels {
  explicit DoublePixels(const Grid& grid) : rows(grid.rows), columns(grid.columns) {}

  void addKnown(const LineNumbers& lines);
  // Pairs that collect about two or three times their neighbours' light.
  void addFromResponse(const Image& response);
  // Pairs at the usual chip pitch that are both raised.
  void addFromDark(const Image& dark);

  int areaOf(size_t pixel) const { return (1 + rows[pixel / columns.size()]) * (1 + columns[pixel % columns.size()]); }

  std::vector<bool> rows;
  std::vector<bool> columns;
};

}  // namespace fiducial::maps
