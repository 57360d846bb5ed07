#pragma once

#include <optional>
#include <span>
#include <vector>

#include "warp/displacement.hpp"

namespace fiducial::holes {

using warp::Point;

// NaN where invalid. `sign` is 1 for bright holes and -1 for dark dots.
struct Image {
  std::span<const float> values;
  int rows;
  int columns;
  float sign;

  // NaN outside the image.
  float at(int row, int column) const;
};

struct Spot {
  Point centre;
  double radius;
};

// Rough places of the spots that stand out in the best-lit part of the image. Single hot pixels are none.
std::vector<Spot> findSpots(const Image& image);

struct Hole {
  Point centre;
  double contrast;  // Its median above the background.
};

// The centre of the hole near `guess`, from the pixels within `window`. None if it is cut, or lost in the noise.
// `light` is the relative change of the contrast for each pixel there, which would pull the centre if left in.
std::optional<Hole> centreHole(const Image& image, Point guess, Point light, double radius, double window);

}  // namespace fiducial::holes
