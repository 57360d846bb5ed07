#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace fiducial::cpu {

// A mask has one byte for each pixel and one bit for each layer.

// What painting does to a pixel's byte: it loses the bits of `clear` and gains those of `set`.
struct Paint {
  uint8_t set = 0;
  uint8_t clear = 0;
};

// The pixels of a mask that are in any of `layers` and none of `except`, and are nonzero in `within` if there is one.
struct Selection {
  std::span<const uint8_t> mask;
  uint8_t layers = 0xFF;
  uint8_t except = 0;
  std::span<const uint8_t> within;
};

void paintSelection(std::span<uint8_t> mask, const Selection& where, Paint paint);
// `spans` holds pairs: the first pixel of a span, and the one after its last.
void paintSpans(std::span<uint8_t> mask, std::span<const uint32_t> spans, Paint paint);
size_t countSelection(const Selection& selection);
// How many pixels have each combination of layers.
std::array<size_t, 256> countCombinations(std::span<const uint8_t> mask);

// Writes 1 within `radius` pixels of one that is nonzero in the bitmap (or zero, with `ofZeros`), and 0 elsewhere.
// A pixel is within the radius if its centre is nearer than radius + 1/2, so a radius of 1 takes all eight neighbours.
void spread(std::span<const uint8_t> bitmap, size_t columns, size_t radius, bool ofZeros, std::span<uint8_t> into);

}  // namespace fiducial::cpu
