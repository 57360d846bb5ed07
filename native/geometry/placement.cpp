#include "geometry/placement.hpp"

#include <numeric>

#include "support/error.hpp"

namespace fiducial::cpu {
namespace {

// For each index, the number of edges at or before it, other than the first.
std::vector<uint32_t> bandsOf(size_t count, const std::vector<Panel>& modules, size_t Panel::* first,
                              size_t Panel::* size) {
  std::vector<uint32_t> bands(count + 1);
  for (const Panel& module : modules) {
    if (module.*first + module.*size > count) throw Error("shape-mismatch", "A module lies outside the frames.");
    bands[module.*first] = bands[module.*first + module.*size] = 1;
  }
  bands[0] = 0;
  std::partial_sum(bands.begin(), bands.end(), bands.begin());
  return bands;
}

}  // namespace

double Parallax::shift(double tangent) const {
  const double secant = std::sqrt(1 + tangent * tangent);
  const double depth = attenuation * thickness * secant;
  return tangent / secant / attenuation * (depth > 50 ? 1 : 1 - depth / std::expm1(depth));
}

Vector Parallax::entry(const Panel& panel, const Vector& position) const {
  const auto fromFoot = [&](size_t axis) { return position[axis] - panel.distance * panel.normal[axis]; };
  const Vector offset{fromFoot(0), fromFoot(1), fromFoot(2)};
  const double recorded = std::sqrt(dot(offset, offset));
  if (recorded == 0) return position;
  double radius = recorded;
  for (int pass = 0; pass < 3; ++pass) radius = recorded - shift(radius / panel.distance);
  const double change = radius / recorded - 1;
  return {position[0] + change * offset[0], position[1] + change * offset[1], position[2] + change * offset[2]};
}

Placement::Placement(const Panel& plane, const std::vector<Panel>& modules, bool hasFreePanels, CornerShifts distortion,
                     std::optional<Parallax> parallax)
    : rows(plane.height),
      columns(plane.width),
      plane_(plane),
      panels_{plane},
      rowCells_(bandsOf(plane.height, modules, &Panel::top, &Panel::height)),
      columnCells_(bandsOf(plane.width, modules, &Panel::left, &Panel::width)),
      distortion_(distortion),
      parallax_(parallax) {
  if (hasFreePanels) panels_.front().corner.fill(NAN);
  panels_.insert(panels_.end(), modules.begin(), modules.end());
  const uint32_t cellsAcross = columnCells_.back() + 1;
  for (uint32_t& cell : rowCells_) cell *= cellsAcross;
  cells_.resize(rowCells_.back() + cellsAcross);
  for (uint32_t index = 1; index < panels_.size(); ++index) {
    const Panel& module = panels_[index];
    for (size_t first = rowCells_[module.top]; first < rowCells_[module.top + module.height]; first += cellsAcross) {
      std::fill(&cells_[first + columnCells_[module.left]], &cells_[first + columnCells_[module.left + module.width]],
                index);
    }
  }
}

double Placement::relativeArea(size_t row, size_t column) const {
  if (distortion_.rows.empty()) return 1;
  const size_t above = row * (columns + 1) + column;
  const size_t below = above + columns + 1;
  // Half the cross product of the diagonals.
  const auto falling = [&](std::span<const float> shifts) { return double{shifts[below + 1]} - shifts[above]; };
  const auto rising = [&](std::span<const float> shifts) { return double{shifts[above + 1]} - shifts[below]; };
  return 0.5 * ((1 + falling(distortion_.rows)) * (1 + rising(distortion_.columns)) -
                (1 + falling(distortion_.columns)) * (rising(distortion_.rows) - 1));
}

}  // namespace fiducial::cpu
