#pragma once

#include <cstddef>
#include <span>

namespace fiducial {

// Decodes CBF's running differences into integers of 1, 2, 4 or 8 bytes. Throws CorruptData if they run out.
void decodeByteOffset(std::span<const std::byte> encoded, size_t sampleBytes, std::span<std::byte> output);

}  // namespace fiducial
