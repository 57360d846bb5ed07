#pragma once

#include <cstddef>
#include <span>

namespace fiducial {

struct PackedCbfLayout {
  size_t sampleBytes = 0;  // 1, 2 or 4
  size_t columns = 0;
  size_t layerRows = 0;  // The layers of an array with three dimensions lie one below the other.
  bool isVersion2 = false;
  bool isFlat = false;                // Each pixel is predicted by the one before it alone.
  bool areLayersIndependent = false;  // CBF's "uncorrelated_sections"
};

// Decodes CBF_PACKED and CBF_PACKED_V2. Throws CorruptData.
void decodePackedCbf(std::span<const std::byte> encoded, const PackedCbfLayout& layout, std::span<std::byte> output);

}  // namespace fiducial
