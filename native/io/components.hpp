#pragma once

#include "io/frame_plan.hpp"

namespace fiducial::cpu {

// One component of interleaved bytes: raw for uint8, shifted for int16 and centred for float32.
void splitComponent(std::span<const std::byte> interleaved, const Component& component, SampleType type,
                    std::span<std::byte> plane);

}  // namespace fiducial::cpu
