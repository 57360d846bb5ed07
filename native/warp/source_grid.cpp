#include "warp/source_grid.hpp"

#include <algorithm>
#include <cmath>

namespace fiducial::warp {
namespace {

// `count` exact positions along an output row. Each is guessed from the two before it.
void traceRow(const ModuleMapping& mapping, Point first, int pitch, int count, Point* into) {
  for (int i = 0; i < count; ++i) {
    const Point guess = i < 2 ? Point{NAN, NAN} : into[i - 1] * 2 - into[i - 2];
    into[i] = mapping.sourceOf(first + Point{0, static_cast<double>(i) * pitch}, guess);
  }
}

}  // namespace

SourceGrid::SourceGrid(const ModuleMapping& mapping, const Box& box, int pitch, double offset)
    : box_(box), positions_(indexOf(box.bottom - 1, box.right - 1) + 1) {
  if (pitch == 1) {
    for (int row = box.top - 1; row < box.bottom; ++row) {
      traceRow(mapping, {row + offset, box.left - 1 + offset}, 1, box.right + 1 - box.left,
               &positions_[indexOf(row, box.left - 1)]);
    }
    return;
  }

  // Node n lies at index n · pitch - 1.
  const Box nodes{box.top / pitch, box.left / pitch, box.bottom / pitch + 2, box.right / pitch + 2};
  const int width = nodes.right - nodes.left;
  std::vector<Point> exact(static_cast<size_t>(nodes.bottom - nodes.top) * width);
  const auto nodeAt = [&](int row, int column) { return &exact[(row - nodes.top) * width + column - nodes.left]; };
  for (int row = nodes.top; row < nodes.bottom; ++row) {
    traceRow(mapping, {row * pitch - 1 + offset, nodes.left * pitch - 1 + offset}, pitch, width,
             nodeAt(row, nodes.left));
  }

  for (int row = box.top - 1; row < box.bottom; ++row) {
    const double down = static_cast<double>((row + 1) % pitch) / pitch;
    for (int column = box.left - 1; column < box.right; ++column) {
      const double across = static_cast<double>((column + 1) % pitch) / pitch;
      const Point* node = nodeAt((row + 1) / pitch, (column + 1) / pitch);
      const Point above = node[0] + (node[1] - node[0]) * across;
      const Point below = node[width] + (node[width + 1] - node[width]) * across;
      const Point between = above + (below - above) * down;
      const Point truth = mapping.sourceOf({row + offset, column + offset}, between);
      const double error = std::hypot(between.row - truth.row, between.column - truth.column);
      positions_[indexOf(row, column)] = std::isfinite(error) ? between : truth;
      if (mapping.sourceBox().holds(between)) largestError_ = std::fmax(largestError_, error);
    }
  }
}

}  // namespace fiducial::warp
