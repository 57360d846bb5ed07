#include "codecs/rearrange.hpp"

#include <cstring>

#include "codecs/byte_order.hpp"
#include "support/parallel.hpp"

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

void unshuffleBytes(std::span<const std::byte> planes, size_t elementSize, std::span<std::byte> output) {
  const size_t elements = output.size() / elementSize;
  parallelRanges(elements, size_t{1} << 16, [&](size_t begin, size_t end) {
    for (size_t byte = 0; byte < elementSize; ++byte) {
      for (size_t i = begin; i < end; ++i) output[i * elementSize + byte] = planes[byte * elements + i];
    }
  });
  std::ranges::copy(planes.subspan(elements * elementSize), output.subspan(elements * elementSize).begin());
}

void expandTwelveBits(std::span<const std::byte> packed, std::span<uint16_t> pixels) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(ByteCursor(packed).take(divideUp(3 * pixels.size(), 2)).data());
  for (size_t i = 0; i < pixels.size(); ++i) {
    const uint8_t* pair = bytes + 3 * i / 2;
    pixels[i] = static_cast<uint16_t>((pair[0] | pair[1] << 8) >> (i % 2 * 4) & 0xfff);
  }
}

void addImages(std::span<const std::byte> images, std::span<int32_t> pixels) {
  if (images.size() / pixels.size_bytes() >= INT16_MAX / 2) throw CorruptData("it has too many readouts to add");
  std::ranges::fill(pixels, 0);
  for (ByteCursor cursor(images); !cursor.rest().empty();) {
    for (int32_t& pixel : pixels) pixel += cursor.next<uint16_t>();
  }
}

}  // namespace fiducial
