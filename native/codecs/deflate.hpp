#pragma once

#include <cstddef>
#include <span>

namespace fiducial {

// Decodes a zlib stream. Throws CorruptData unless it fills `output` exactly.
void decodeDeflate(std::span<const std::byte> chunk, std::span<std::byte> output);

// Undoes HDF5's byte shuffle. Both spans have the same length, a multiple of `elementSize`.
void unshuffleBytes(std::span<const std::byte> planes, size_t elementSize, std::span<std::byte> output);

}  // namespace fiducial
