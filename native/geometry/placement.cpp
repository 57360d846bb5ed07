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

Vector Panel::within(size_t row, size_t column, double down, double along) const {
  const auto [first, second, lift] = surface->at(row - top, column - left, down, along);
  const std::array<double, 3> steps{first / pixelSize[0], second / pixelSize[1], side * lift};
  const auto part = [&](size_t axis) {
    return corner[axis] + steps[0] * rowStep[axis] + steps[1] * columnStep[axis] + steps[2] * normal[axis];
  };
  return {part(0), part(1), part(2)};
}

double Parallax::shift(double tangent) const {
  const double secant = std::sqrt(1 + tangent * tangent);
  const double depth = attenuation * thickness * secant;
  return tangent / secant / attenuation * (depth > 50 ? 1 : 1 - depth / std::expm1(depth));
}

Vector Parallax::entry(const Vector& normal, double distance, const Vector& position) const {
  const auto fromFoot = [&](size_t axis) { return position[axis] - distance * normal[axis]; };
  const Vector offset{fromFoot(0), fromFoot(1), fromFoot(2)};
  const double recorded = std::sqrt(dot(offset, offset));
  if (recorded == 0) return position;
  double radius = recorded;
  for (int pass = 0; pass < 3; ++pass) radius = recorded - shift(radius / distance);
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

Facet Placement::facet(const Panel& panel, size_t row, size_t column) {
  const auto at = [&](double down, double along) { return panel.within(row, column, down, along); };
  const Vector falling = difference(at(1, 1), at(0, 0));
  const Vector rising = difference(at(0, 1), at(1, 0));
  const Vector doubled = cross(falling, rising);
  const double length = std::sqrt(dot(doubled, doubled));
  const double distance = dot(doubled, at(0.5, 0.5)) / length;
  const double scale = std::copysign(1 / length, distance);
  return {.normal = {doubled[0] * scale, doubled[1] * scale, doubled[2] * scale},
          .distance = std::abs(distance),
          .area = length / 2,
          .radius = std::sqrt(std::max(dot(falling, falling), dot(rising, rising))) / 2};
}

Vector Placement::entry(const Panel& panel, size_t row, size_t column, const Vector& position) const {
  if (!panel.surface) return parallax_->entry(panel.normal, panel.distance, position);
  const Facet own = facet(panel, row, column);
  return parallax_->entry(own.normal, own.distance, position);
}

std::array<Vector, 4> Placement::corners(size_t row, size_t column) const {
  const Panel& panel = panelAt(row, column);
  const auto at = [&](size_t down, size_t along) {
    if (!panel.surface) return corner(panel, row + down, column + along);
    const auto [rowShift, columnShift] = shiftOfCorner(row + down, column + along);
    const Vector position =
        panel.within(row, column, static_cast<double>(down) + rowShift, static_cast<double>(along) + columnShift);
    return parallax_ ? entry(panel, row, column, position) : position;
  };
  return {at(0, 0), at(1, 0), at(1, 1), at(0, 1)};
}

bool Placement::sharesCorners() const {
  // Parallax moves a corner by the normal of each pixel that it belongs to.
  return std::ranges::all_of(
      panels_, [&](const Panel& panel) { return !panel.surface || (panel.surface->sharesCorners() && !parallax_); });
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
