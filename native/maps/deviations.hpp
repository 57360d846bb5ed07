#pragma once

#include "maps/double_pixels.hpp"
#include "maps/image.hpp"

namespace fiducial::maps {

// Below this share of the whole map's level, a share of the local level is only noise.
inline constexpr double kDeadPatchShare = 0.02;

// How each pixel of a map stands among its neighbours.
struct Deviations {
  // With `isRelative`, deviations are shares of the level, as suits a response.
  Deviations(const Image& image, const DoublePixels& doubles, bool isRelative);

  // The deviation in σ, where σ is never taken to be less than `leastScatter`.
  double sigmas(size_t pixel, double leastScatter) const {
    return residual[pixel] == 0 ? 0 : residual[pixel] / std::fmax(scatter[pixel], leastScatter);
  }

  Image level;     // What the pixel should read.
  Image residual;  // What it reads beyond that, and beyond the ordinary offsets of its row and column.
  Image scatter;   // The σ of the residuals around it.
};

}  // namespace fiducial::maps
