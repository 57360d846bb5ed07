#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace fiducial::cpu {

// A mask has one byte for each pixel and one bit for each layer.

// Where the bitmap has any of `bits`.
void paintBitmap(std::span<uint8_t> mask, std::span<const uint8_t> bitmap, uint8_t bits, uint8_t layer);
// `spans` holds pairs: the first pixel of a span, and the one after its last.
void paintSpans(std::span<uint8_t> mask, std::span<const uint32_t> spans, uint8_t layer);
// The number of pixels in any of `layers`.
size_t countMasked(std::span<const uint8_t> mask, uint8_t layers);

}  // namespace fiducial::cpu
