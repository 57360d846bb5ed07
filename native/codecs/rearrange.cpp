#include "codecs/rearrange.hpp"

#include <cstring>

#include "codecs/byte_order.hpp"

namespace fiducial {

void expandBits(std::span<const std::byte> bits, size_t columns, size_t rowBytes, bool lowestFirst,
                std::span<std::byte> output) {
  if (columns == 0 || rowBytes * 8 < columns) throw CorruptData("its rows are too short for their pixels");
  ByteCursor cursor(bits);
  for (size_t start = 0; start + columns <= output.size(); start += columns) {
    const auto row = cursor.take(rowBytes);
    for (size_t i = 0; i < columns; ++i) {
      output[start + i] = row[i / 8] >> (lowestFirst ? i % 8 : 7 - i % 8) & std::byte{1};
    }
  }
}

void gatherColumnMajor(std::span<const std::byte> array, const FrameLayout& layout, size_t frame, size_t frames,
                       std::span<std::byte> output) {
  if (frame >= frames || array.size() / frames < output.size()) throw CorruptData("its data end before its last pixel");
  const size_t sample = sizeOf(layout.type);
  for (size_t row = 0; row < layout.rows; ++row) {
    for (size_t column = 0; column < layout.columns; ++column) {
      std::memcpy(&output[(row * layout.columns + column) * sample],
                  &array[((column * layout.rows + row) * frames + frame) * sample], sample);
    }
  }
}

}  // namespace fiducial
