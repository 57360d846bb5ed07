#include "codecs/mar345.hpp"

#include "codecs/byte_order.hpp"

namespace fiducial {
namespace {

// The mean of four earlier neighbours, which the scanner's software takes as signed 16-bit numbers.
int predict(std::span<const uint32_t> pixels, size_t i, size_t columns) {
  const auto at = [&](size_t index) { return static_cast<int16_t>(pixels[index]); };
  if (i <= columns) return i == 0 ? 0 : at(i - 1);
  return (at(i - 1) + at(i - columns - 1) + at(i - columns) + at(i - columns + 1) + 2) / 4;
}

}  // namespace

void decodeMar345(std::span<const std::byte> encoded, const Mar345Layout& layout, std::span<uint32_t> pixels) {
  constexpr unsigned kWidths[] = {0, 4, 5, 6, 7, 8, 16, 32};
  if (layout.columns < 2) throw CorruptData("a packed image needs two columns");
  ByteCursor cursor(encoded);
  ByteCursor overflows(cursor.take(layout.packedOffset));
  BitCursor bits(cursor);
  for (size_t i = 0; i < pixels.size();) {
    const size_t end = std::min(pixels.size(), i + (size_t{1} << bits.next(3)));
    for (const unsigned width = kWidths[bits.next(3)]; i < end; ++i) {
      pixels[i] = (bits.nextSigned(width) + static_cast<uint32_t>(predict(pixels, i, layout.columns))) & 0xffff;
    }
  }
  for (size_t i = 0; i < layout.overflows; ++i) {
    const auto number = overflows.next<uint32_t>(layout.bigEndian);
    const auto value = overflows.next<uint32_t>(layout.bigEndian);
    if (number > pixels.size()) throw CorruptData("its overflow table names a pixel outside the image");
    if (number > 0) pixels[number - 1] = value;
  }
}

}  // namespace fiducial
