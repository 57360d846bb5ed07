#pragma once

#include <cstdint>
#include <span>

#include "geometry/placement.hpp"
#include "support/buffer.hpp"

namespace fiducial::integration {

// Angles are in radians and the radius, from the beam's axis, in metres.
enum class Coordinate { TwoTheta, SineTheta, Radius, Azimuth };

struct Interval {
  double low = 0;
  double high = 0;
};

// Where each pixel lies along one coordinate: its centre, and how far from that its farthest corner is.
struct Footprints {
  Buffer<double> centre;
  Buffer<float> reach;  // Empty where pixels are points.

  double reachAt(size_t pixel) const { return reach.data() ? reach[pixel] : 0.0; }
  // What the pixels outside the mask cover. `low` is above `high` if there are none.
  Interval extent(std::span<const uint8_t> mask) const;
};

Footprints footprintsOf(const cpu::Placement& placement, Coordinate coordinate, bool withReach);

}  // namespace fiducial::integration
