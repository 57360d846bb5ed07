#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "kernels/beam_path.h"
#include "support/buffer.hpp"

namespace fiducial {

struct RayTargets {
  std::span<const float> positions;  // Three numbers a pixel.
  std::span<const uint32_t> panels;  // Each pixel's index among `faces`.
  std::span<const PanelFace> faces;
};

// Casts a ray to each pixel through objects that are listed front to back.
// The devices (OpenCL indices; an empty one is the CPU) take the objects in turn, and the host composes their images.
Buffer<Passage> composeBeamPath(const RayTargets& targets, std::span<const BeamObject> objects,
                                std::span<const std::optional<size_t>> devices);

}  // namespace fiducial
