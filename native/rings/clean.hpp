#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace fiducial::rings {

// Gives the highest valid value to each NaN pixel whose flags have one of `bits`. A ring with a flat top still has
// its middle in the right place, where one with a hole would seem to be missing.
void fillSaturated(std::span<float> image, std::span<const uint8_t> flags, uint8_t bits);

// Sets to NaN each row and column that holds one value throughout, as a gap does that no mask names.
void clearBlankLines(std::span<float> image, size_t rows, size_t columns);

// Sets to NaN each pixel that stands far above all of its neighbours.
void clearHotPixels(std::span<float> image, size_t rows, size_t columns);

}  // namespace fiducial::rings
