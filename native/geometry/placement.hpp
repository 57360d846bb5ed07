#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace fiducial::cpu {

// Up, across, along the beam; in metres. The sample is at the origin.
using Vector = std::array<double, 3>;

inline double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline double twoThetaOf(const Vector& v) { return std::atan2(std::sqrt(v[0] * v[0] + v[1] * v[1]), v[2]); }
inline double azimuthOf(const Vector& v) { return std::atan2(v[0], v[1]); }

// A flat rectangle of pixels.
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

  double pixelArea() const { return pixelSize[0] * pixelSize[1]; }

  // `row` and `column` count from the outer corner of the image.
  Vector at(double row, double column) const {
    const double down = row - static_cast<double>(top);
    const double along = column - static_cast<double>(left);
    return {corner[0] + down * rowStep[0] + along * columnStep[0],
            corner[1] + down * rowStep[1] + along * columnStep[1],
            corner[2] + down * rowStep[2] + along * columnStep[2]};
  }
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
  // Where the ray that is recorded at `position` entered the panel.
  Vector entry(const Panel& panel, const Vector& position) const;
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
  // Among `panels()`.
  uint32_t panelIndexAt(size_t row, size_t column) const {
    return panels_.size() == 1 ? 0 : cells_[rowCells_[row] + columnCells_[column]];
  }
  const Panel& panelAt(size_t row, size_t column) const { return panels_[panelIndexAt(row, column)]; }

  // The pixel's centre, without parallax.
  Vector surface(size_t row, size_t column) const { return surface(panelAt(row, column), row, column); }

  Vector centre(size_t row, size_t column) const {
    const Panel& panel = panelAt(row, column);
    return withParallax(panel, surface(panel, row, column));
  }

  // In pyFAI's order: (i, j), (i+1, j), (i+1, j+1), (i, j+1).
  std::array<Vector, 4> corners(size_t row, size_t column) const {
    const Panel& panel = panelAt(row, column);
    return {corner(panel, row, column), corner(panel, row + 1, column), corner(panel, row + 1, column + 1),
            corner(panel, row, column + 1)};
  }

  // Neighbours in one panel share their corners.
  Vector corner(const Panel& panel, size_t row, size_t column) const {
    const auto moved = [&](size_t index, std::span<const float> shifts) {
      return static_cast<double>(index) + (shifts.empty() ? 0.0 : shifts[row * (columns + 1) + column]);
    };
    return withParallax(panel, panel.at(moved(row, distortion_.rows), moved(column, distortion_.columns)));
  }

  // The pixel's area over that of an undistorted one.
  double relativeArea(size_t row, size_t column) const;

  size_t rows;
  size_t columns;

 private:
  Vector surface(const Panel& panel, size_t row, size_t column) const {
    const auto moved = [&](size_t index, std::span<const float> shifts) {
      const double middle = static_cast<double>(index) + 0.5;
      if (shifts.empty()) return middle;
      const float* above = &shifts[row * (columns + 1) + column];
      const float* below = above + columns + 1;
      return middle + 0.25 * (double{above[0]} + above[1] + below[0] + below[1]);
    };
    return panel.at(moved(row, distortion_.rows), moved(column, distortion_.columns));
  }

  Vector withParallax(const Panel& panel, const Vector& position) const {
    return parallax_ ? parallax_->entry(panel, position) : position;
  }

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
