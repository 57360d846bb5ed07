#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace fiducial {

struct Mar345Layout {
  size_t columns = 0;
  size_t overflows = 0;     // Pairs of a pixel's number, counted from 1, and its value. They come first.
  size_t packedOffset = 0;  // Where the packed bits start.
  bool bigEndian = false;
};

// Decodes a CCP4 packed image of version 1 and its overflow table. Throws CorruptData.
void decodeMar345(std::span<const std::byte> encoded, const Mar345Layout& layout, std::span<uint32_t> pixels);

}  // namespace fiducial
