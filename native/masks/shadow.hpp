#pragma once

#include "view/view.hpp"

namespace fiducial::cpu {

// Marks the dark region that holds a pixel: one piece, which reaches across detector gaps. `share` says how far up
// from the shadow's level to that of its surroundings the region goes. False if the pixel lies in no shadow.
bool floodShadow(const Image& image, size_t row, size_t column, double share, std::span<uint8_t> into);

}  // namespace fiducial::cpu
