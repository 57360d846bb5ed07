#pragma once

#include <cstddef>
#include <span>

#include "support/sample_type.hpp"

namespace fiducial {

// Rows of single bits, each row padded to `rowBytes`, as one byte of 0 or 1 a pixel. Throws CorruptData.
void expandBits(std::span<const std::byte> bits, size_t columns, size_t rowBytes, bool lowestFirst,
                std::span<std::byte> output);

// One frame of an array whose first axis varies fastest, as in Fortran. Throws CorruptData.
void gatherColumnMajor(std::span<const std::byte> array, const FrameLayout& layout, size_t frame, size_t frames,
                       std::span<std::byte> output);

}  // namespace fiducial
