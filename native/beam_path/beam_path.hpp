#pragma once

#include <optional>
#include <span>

#include "kernels/beam_path.h"
#include "support/buffer.hpp"

namespace fiducial {

// Casts a ray to each of `positions` (three numbers a pixel) through objects that are listed front to back.
// The devices (OpenCL indices; an empty one is the CPU) take the objects in turn, and the host composes their images.
Buffer<Passage> composeBeamPath(std::span<const float> positions, std::span<const BeamObject> objects,
                                std::span<const std::optional<size_t>> devices);

}  // namespace fiducial
