#include "warp/mapping.hpp"

#include <algorithm>
#include <cmath>

namespace fiducial::warp {
namespace {

constexpr int kMostIterations = 40;
// One more step follows, which leaves a small fraction of this.
constexpr double kTolerance = 1e-6;
constexpr Point kNowhere{NAN, NAN};

Point transformed(const Homography& h, Point p) {
  const double depth = h[6] * p.row + h[7] * p.column + h[8];
  if (!(depth > 0)) return kNowhere;
  return Point{h[0] * p.row + h[1] * p.column + h[2], h[3] * p.row + h[4] * p.column + h[5]} * (1 / depth);
}

Homography inverseOf(const Homography& h) {
  const auto at = [&](size_t row, size_t column) { return h[row % 3 * 3 + column % 3]; };
  const auto cofactor = [&](size_t r, size_t c) {
    return at(r + 1, c + 1) * at(r + 2, c + 2) - at(r + 1, c + 2) * at(r + 2, c + 1);
  };
  const double determinant = h[0] * cofactor(0, 0) + h[1] * cofactor(0, 1) + h[2] * cofactor(0, 2);
  Homography inverse{};
  for (size_t i = 0; i < inverse.size(); ++i) inverse[i] = cofactor(i % 3, i / 3) / determinant;
  return inverse;
}

}  // namespace

ModuleMapping::ModuleMapping(const Mapping& mapping, const MappedModule& module, double reach)
    : mapping_(mapping),
      module_(module),
      reach_(reach),
      fromIdeal_(inverseOf(module.toIdeal)),
      sourceBox_(mapping.isInverse ? mapping.frame : module.box),
      outputBox_(mapping.isInverse ? module.box : idealBox()) {}

Point ModuleMapping::sourceOf(Point output, Point guess) const {
  return mapping_.isInverse ? toIdeal(output) : fromIdeal(output, guess);
}

// What a cubic through four corners in a line has more than the chord, on both axes.
Point ModuleMapping::bulge(int row, int column, double down, double across) const {
  const Displacement& d = mapping_.displacement;
  const Box& box = module_.box;
  const auto along = [](double t, int corner, int begin, int end, const auto& at) {
    const int first = std::clamp(corner - 1, begin, end - 3);
    const Point a = at(first), b = at(first + 1), c = at(first + 2), e = at(first + 3);
    const double weight = (1 + t) / 3 + (corner - 1 - first);
    return ((a - b * 2 + c) * (1 - weight) + (b - c * 2 + e) * weight) * (t * (t - 1) / 2);
  };
  const auto betweenColumns = [&](int r) { return d.at(r, column) * (1 - across) + d.at(r, column + 1) * across; };
  const auto betweenRows = [&](int c) { return d.at(row, c) * (1 - down) + d.at(row + 1, c) * down; };
  return along(down, row, box.top, box.bottom, betweenColumns) +
         along(across, column, box.left, box.right, betweenRows);
}

// From the corners of the nearest pixel of the module.
ModuleMapping::Local ModuleMapping::displaced(Point pixel) const {
  const Displacement& d = mapping_.displacement;
  if (d.isAbsent()) return {pixel, {1, 0}, {0, 1}};
  const Box& box = module_.box;
  const int row = static_cast<int>(std::clamp<double>(pixel.row, box.top, box.bottom - 1));
  const int column = static_cast<int>(std::clamp<double>(pixel.column, box.left, box.right - 1));
  const double down = std::clamp(pixel.row - row, -reach_, reach_);
  const double across = std::clamp(pixel.column - column, -reach_, reach_);
  const Point origin = d.at(row, column);
  const Point alongRows = d.at(row + 1, column) - origin;
  const Point alongColumns = d.at(row, column + 1) - origin;
  const Point twist = d.at(row + 1, column + 1) - origin - alongRows - alongColumns;
  const bool curves = mapping_.isCubic && box.bottom - box.top >= 3 && box.right - box.left >= 3;
  const Point curve = curves ? bulge(row, column, std::clamp(down, 0.0, 1.0), std::clamp(across, 0.0, 1.0)) : Point{};
  return {pixel + curve + origin + alongRows * down + (alongColumns + twist * down) * across,
          Point{1, 0} + (alongRows + twist * across) * (std::abs(down) < reach_),
          Point{0, 1} + (alongColumns + twist * down) * (std::abs(across) < reach_)};
}

Point ModuleMapping::toIdeal(Point pixel) const { return transformed(module_.toIdeal, displaced(pixel).position); }

// By Newton's iteration, whose steps are halved while they lead away.
Point ModuleMapping::fromIdeal(Point ideal, Point guess) const {
  const Point target = transformed(fromIdeal_, ideal);
  if (mapping_.displacement.isAbsent()) return target;
  Point pixel = std::isfinite(guess.row + guess.column) ? guess : target;
  Point step;
  double lastMiss = INFINITY;
  for (int i = 0; i < kMostIterations && std::isfinite(pixel.row + pixel.column); ++i) {
    const Local local = displaced(pixel);
    const Point error = target - local.position;
    const double miss = std::abs(error.row) + std::abs(error.column);
    if (miss < lastMiss) {
      lastMiss = miss;
      step = Point{error.cross(local.alongColumns), local.alongRows.cross(error)} *
             (1 / local.alongRows.cross(local.alongColumns));
      pixel = pixel + step;
      if (miss < kTolerance) return pixel;
    } else {
      step = step * 0.5;
      pixel = pixel - step;
    }
  }
  return kNowhere;
}

// The mapping does not fold, so the module's outline bounds its image.
Box ModuleMapping::idealBox() const {
  Point low{INFINITY, INFINITY};
  Point high{-INFINITY, -INFINITY};
  const auto take = [&](double row, double column) {
    const Point ideal = toIdeal({row, column});
    low = {std::fmin(low.row, ideal.row), std::fmin(low.column, ideal.column)};
    high = {std::fmax(high.row, ideal.row), std::fmax(high.column, ideal.column)};
  };
  const Box& box = module_.box;
  for (int row = box.top; row <= box.bottom; ++row) {
    for (const int column : {box.left, box.right}) take(row, column);
  }
  for (int column = box.left; column <= box.right; ++column) {
    for (const int row : {box.top, box.bottom}) take(row, column);
  }
  const auto within = [](double value, int length) { return static_cast<int>(std::clamp<double>(value, 0, length)); };
  const Box& frame = mapping_.frame;
  return {within(low.row, frame.bottom), within(low.column, frame.right), within(high.row + 1, frame.bottom),
          within(high.column + 1, frame.right)};
}

}  // namespace fiducial::warp
