#pragma once

#include <cstdint>
#include <span>

#include "correct/corrector.hpp"

namespace fiducial::maps {

// For each pixel of an assembled frame, the raw pixel that it shows, or -1, and its share of that pixel.
struct Assembly {
  std::span<const int32_t> source;
  std::span<const float> share;
};

// A value and its variance are both shared out, so that their sums are kept. Empty space is masked.
void assemble(const Assembly& assembly, Plane plane, std::span<const std::byte> frame, std::span<std::byte> assembled);

}  // namespace fiducial::maps
