#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "support/sample_type.hpp"

namespace fiducial {

// Rows of single bits, each row padded to `rowBytes`, as one byte of 0 or 1 a pixel. Throws CorruptData.
void expandBits(std::span<const std::byte> bits, size_t columns, size_t rowBytes, bool lowestFirst,
                std::span<std::byte> output);

// One frame of an array whose first axis varies fastest, as in Fortran. Throws CorruptData.
void gatherColumnMajor(std::span<const std::byte> array, const FrameLayout& layout, size_t frame, size_t frames,
                       std::span<std::byte> output);

// Undoes HDF5's byte shuffle, which leaves a last part of an element as it is. Both spans have the same length.
void unshuffleBytes(std::span<const std::byte> planes, size_t elementSize, std::span<std::byte> output);

// Pairs of 12-bit values in three bytes, lowest bits first. Throws CorruptData.
void expandTwelveBits(std::span<const std::byte> packed, std::span<uint16_t> pixels);

// The sum of the 16-bit images that follow one another in `images`. Throws CorruptData.
void addImages(std::span<const std::byte> images, std::span<int32_t> pixels);

}  // namespace fiducial
