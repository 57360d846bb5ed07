#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "geometry/surface.hpp"

namespace fiducial::cpu {

// Up, across, along the beam; in metres. The sample is at the origin.
using Vector = std::array<double, 3>;

inline double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
inline Vector difference(const Vector& a, const Vector& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline double twoThetaOf(const Vector& v) { return std::atan2(std::sqrt(v[0] * v[0] + v[1] * v[1]), v[2]); }
inline double azimuthOf(const Vector& v) { return std::atan2(v[0], v[1]); }

// A rectangle of the array: a flat, even grid, unless it has a surface.
struct Panel {
  size_t top;
  size_t left;
  size_t height;
  size_t width;
  Vector corner;  // The outer corner of its first pixel.
  Vector rowStep;
  Vector columnStep;
  Vector normal;
  double distance;  // Along the normal.
  std::array<double, 2> pixelSize;
  std::optional<Surface> surface;
  double side;  // Whether the surface's third axis runs along the normal or against it.

  double pixelArea() const {
    const double skew = dot(rowStep, columnStep) / (pixelSize[0] * pixelSize[1]);
    return pixelSize[0] * pixelSize[1] * std::sqrt(1 - skew * skew);
  }

  // On its surface: `down` and `along` from the first corner of the image's pixel, in shares of that pixel's sides.
  Vector within(size_t row, size_t column, double down, double along) const;

  // `row` and `column` count from the outer corner of the image.
  Vector at(double row, double column) const {
    const double down = row - static_cast<double>(top);
    const double along = column - static_cast<double>(left);
    return {corner[0] + down * rowStep[0] + along * columnStep[0],
            corner[1] + down * rowStep[1] + along * columnStep[1],
            corner[2] + down * rowStep[2] + along * columnStep[2]};
  }
};

// The plane that a pixel lies in, and its size.
struct Facet {
  Vector normal;  // Away from the sample.
  double distance;
  double area;
  double radius;  // Half its longer diagonal.
};

// Pixels to add to each of the (rows + 1) × (columns + 1) corners. Empty for a regular grid.
struct CornerShifts {
  std::span<const float> rows;
  std::span<const float> columns;
};

struct Parallax {
  double attenuation;  // In 1/m.
  double thickness;    // May be infinite.

  // How far outward of its entry a ray's signal is centred, given the tangent of its angle of incidence.
  double shift(double tangent) const;
  // Where the ray that is recorded at `position` entered the sensor.
  Vector entry(const Vector& normal, double distance, const Vector& position) const;
};

// Where a pixel lies: its distortion, then its module, then parallax. core/instrument/placement/positions.ts is the
// same in TypeScript, and placement.ts derives the panels, so no convention of PONI files reaches this far.
// A pixel in no module lies on the plane or, among free panels, nowhere: its positions are then NaN.
// It views the distortion's arrays and does not own them. Any number of threads may use it.
class Placement {
 public:
  Placement(const Panel& plane, const std::vector<Panel>& modules, bool hasFreePanels, CornerShifts distortion,
            std::optional<Parallax> parallax);

  const Panel& plane() const { return plane_; }
  std::span<const Panel> panels() const { return panels_; }
  // Whether every pixel lies on the plane's regular grid.
  bool isPlain() const { return panels_.size() == 1 && distortion_.rows.empty() && !parallax_; }
  // Whether every pixel that has a place lies on the regular grid of a free panel.
  bool hasPlainFreePanels() const {
    return std::isnan(panels_.front().corner[0]) && distortion_.rows.empty() && !parallax_ &&
           std::ranges::none_of(panels_, [](const Panel& panel) { return panel.surface.has_value(); });
  }
  // Among `panels()`.
  uint32_t panelIndexAt(size_t row, size_t column) const {
    return panels_.size() == 1 ? 0 : cells_[rowCells_[row] + columnCells_[column]];
  }
  const Panel& panelAt(size_t row, size_t column) const { return panels_[panelIndexAt(row, column)]; }

  // The pixel's centre, without parallax.
  Vector surface(size_t row, size_t column) const { return surface(panelAt(row, column), row, column); }

  Vector centre(size_t row, size_t column) const {
    const Panel& panel = panelAt(row, column);
    const Vector position = surface(panel, row, column);
    return parallax_ ? entry(panel, row, column, position) : position;
  }

  // In pyFAI's order: (i, j), (i+1, j), (i+1, j+1), (i, j+1).
  std::array<Vector, 4> corners(size_t row, size_t column) const;

  // Whether neighbours in one panel have the same corners, so that `corner` gives them.
  bool sharesCorners() const;

  Vector corner(const Panel& panel, size_t row, size_t column) const {
    const auto [down, along] = shiftOfCorner(row, column);
    const Vector position = panel.surface
                                ? panel.within(panel.top, panel.left, static_cast<double>(row - panel.top) + down,
                                               static_cast<double>(column - panel.left) + along)
                                : panel.at(static_cast<double>(row) + down, static_cast<double>(column) + along);
    return parallax_ ? parallax_->entry(panel.normal, panel.distance, position) : position;
  }

  // Of a pixel whose panel has a surface, before any distortion.
  static Facet facet(const Panel& panel, size_t row, size_t column);

  // The pixel's area over that of an undistorted one.
  double relativeArea(size_t row, size_t column) const;

  size_t rows;
  size_t columns;

 private:
  std::array<double, 2> shiftOfCorner(size_t row, size_t column) const {
    if (distortion_.rows.empty()) return {0, 0};
    const size_t index = row * (columns + 1) + column;
    return {distortion_.rows[index], distortion_.columns[index]};
  }

  Vector surface(const Panel& panel, size_t row, size_t column) const {
    const auto moved = [&](size_t index, std::span<const float> shifts) {
      const double middle = static_cast<double>(index) + 0.5;
      if (shifts.empty()) return middle;
      const float* above = &shifts[row * (columns + 1) + column];
      const float* below = above + columns + 1;
      return middle + 0.25 * (double{above[0]} + above[1] + below[0] + below[1]);
    };
    if (panel.surface) [[unlikely]] {
      return panel.within(row, column, moved(0, distortion_.rows), moved(0, distortion_.columns));
    }
    return panel.at(moved(row, distortion_.rows), moved(column, distortion_.columns));
  }

  // With parallax, of a position in that pixel.
  Vector entry(const Panel& panel, size_t row, size_t column, const Vector& position) const;

  Panel plane_;
  std::vector<Panel> panels_;  // That of the pixels in no module, then the modules.
  // The modules' edges cut the image into cells, each of which lies in one panel.
  std::vector<uint32_t> rowCells_;
  std::vector<uint32_t> columnCells_;
  std::vector<uint32_t> cells_;
  CornerShifts distortion_;
  std::optional<Parallax> parallax_;
};

}  // namespace fiducial::cpu
