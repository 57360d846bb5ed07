#pragma once

#include <cstddef>
#include <span>

namespace fiducial {

// The decoded size that a bitshuffle chunk claims.
size_t bitshuffleDecodedSize(std::span<const std::byte> chunk);

// Decodes one chunk of HDF5 filter 32008 with LZ4. Throws CorruptData unless it fills `output` exactly.
void decodeBitshuffleLz4(std::span<const std::byte> chunk, size_t elementSize, std::span<std::byte> output);

}  // namespace fiducial
