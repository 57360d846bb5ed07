#include "cpu/mask.hpp"

#include <stdexcept>

#include "support/parallel.hpp"

namespace fiducial::cpu {

FIDUCIAL_VECTORISED void paintBitmap(std::span<uint8_t> mask, std::span<const uint8_t> bitmap, uint8_t bits,
                                     uint8_t layer) {
#pragma omp simd
  for (size_t i = 0; i < mask.size(); ++i) mask[i] |= (bitmap[i] & bits) ? layer : 0;
}

void paintSpans(std::span<uint8_t> mask, std::span<const uint32_t> spans, uint8_t layer) {
  for (size_t i = 0; i + 1 < spans.size(); i += 2) {
    if (spans[i] > spans[i + 1] || spans[i + 1] > mask.size()) throw std::out_of_range("a span leaves the mask");
    for (uint8_t& pixel : mask.subspan(spans[i], spans[i + 1] - spans[i])) pixel |= layer;
  }
}

FIDUCIAL_VECTORISED size_t countMasked(std::span<const uint8_t> mask, uint8_t layers) {
  uint32_t count = 0;
  for (const uint8_t pixel : mask) count += (pixel & layers) != 0;
  return count;
}

}  // namespace fiducial::cpu
