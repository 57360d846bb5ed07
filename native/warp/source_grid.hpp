#pragma once

#include <vector>

#include "warp/mapping.hpp"

namespace fiducial::warp {

// The source positions of a box of output pixels, and of the row and the column before it. They are exact at every
// `pitch`-th index, counted from -1, and bilinear in between. Index i stands for the position i + `offset`.
class SourceGrid {
 public:
  SourceGrid(const ModuleMapping& mapping, const Box& box, int pitch, double offset);

  Point at(int row, int column) const { return positions_[indexOf(row, column)]; }
  // In source pixels, over every position that lies in the source.
  double largestError() const { return largestError_; }

 private:
  size_t indexOf(int row, int column) const {
    return static_cast<size_t>(row + 1 - box_.top) * (box_.right + 1 - box_.left) + (column + 1 - box_.left);
  }

  Box box_;
  std::vector<Point> positions_;
  double largestError_ = 0;
};

}  // namespace fiducial::warp
