#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace fiducial {

// Pixels of 1, 2 or 4 bytes, then a table of larger ones as text.
struct Bruker86Layout {
  size_t pixelBytes = 1;
  size_t overflows = 0;
};

// Pixels, then three tables, each padded to 16 bytes, whose entries replace 0, 255 and 65535 in turn.
struct Bruker100Layout {
  size_t pixelBytes = 1;
  size_t underflowBytes = 1;
  size_t underflows = 0;
  size_t shortOverflows = 0;
  size_t longOverflows = 0;
  int32_t baseline = 0;
};

// Both throw CorruptData where the tables do not fit the pixels.
void decodeBruker86(std::span<const std::byte> encoded, const Bruker86Layout& layout, std::span<uint32_t> pixels);
void decodeBruker100(std::span<const std::byte> encoded, const Bruker100Layout& layout, std::span<int32_t> pixels);

}  // namespace fiducial
