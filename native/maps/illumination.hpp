#pragma once

#include <span>

#include "maps/image.hpp"

namespace fiducial::maps {

// The smooth shape of a flood image: local quadratics in its logarithm, weighted by a Gaussian of σ `width` pixels.
// So a Gaussian beam is followed exactly, up to the borders. Values that are not positive take no part.
void fitIllumination(const Grid& grid, std::span<const float> image, double width, std::span<float> shape);

}  // namespace fiducial::maps
