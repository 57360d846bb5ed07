#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace fiducial::cpu {

using Vector = std::array<double, 3>;

// A flat detector in the laboratory frame (up, across, along the beam), with the sample at the origin.
// core/geometry/placement.ts derives it, so no convention of PONI files reaches this far.
struct Placement {
  Vector firstPixel;  // The centre of pixel [0, 0].
  Vector rowStep;
  Vector columnStep;
  double distance;  // Along the detector's normal.
  size_t rows;
  size_t columns;
};

// cos³ of the angle of incidence, times `factor`.
void fillSolidAngle(const Placement& placement, double factor, std::span<float> map);
void fillPolarization(const Placement& placement, double factor, double axisOffset, std::span<float> map);

struct RingProfile {
  double firstAngle = 0;  // 2θ at the centre of the first bin.
  double angleStep = 0;
  std::vector<double> mean;  // NaN in bins with few pixels.
  double explained = 0;      // The share of the image's fine contrast that 2θ alone accounts for.
};

// How well an image's rings follow a placement. Intensities are compressed, so that single spots count for little.
RingProfile profileRings(const Placement& placement, std::span<const float> image);

}  // namespace fiducial::cpu
