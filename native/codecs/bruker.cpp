#include "codecs/bruker.hpp"

#include <charconv>

#include "codecs/byte_order.hpp"

namespace fiducial {
namespace {

uint32_t nextUnsigned(ByteCursor& cursor, size_t bytes) {
  return bytes == 1 ? cursor.next<uint8_t>() : bytes == 2 ? cursor.next<uint16_t>() : cursor.next<uint32_t>();
}

int32_t nextSigned(ByteCursor& cursor, size_t bytes) {
  return bytes == 1 ? cursor.next<int8_t>() : bytes == 2 ? cursor.next<int16_t>() : cursor.next<int32_t>();
}

uint32_t nextDecimal(ByteCursor& cursor, size_t width) {
  const char* first = reinterpret_cast<const char*>(cursor.take(width).data());
  const char* end = first + width;
  while (first < end && *first == ' ') ++first;
  uint32_t value = 0;
  const auto [stop, error] = std::from_chars(first, end, value);
  if (error != std::errc() || stop != end) throw CorruptData("its overflow table holds something that is no number");
  return value;
}

// The file may end without the last table's padding.
ByteCursor nextTable(ByteCursor& cursor, size_t bytes) {
  const ByteCursor table(cursor.take(bytes));
  cursor.take(std::min(cursor.rest().size(), (16 - bytes % 16) % 16));
  return table;
}

}  // namespace

void decodeBruker86(std::span<const std::byte> encoded, const Bruker86Layout& layout, std::span<uint32_t> pixels) {
  ByteCursor cursor(encoded);
  for (uint32_t& pixel : pixels) pixel = nextUnsigned(cursor, layout.pixelBytes);
  for (size_t i = 0; i < layout.overflows; ++i) {
    const uint32_t value = nextDecimal(cursor, 9);
    const uint32_t index = nextDecimal(cursor, 7);
    if (index >= pixels.size()) throw CorruptData("its overflow table names a pixel outside the image");
    pixels[index] = value;
  }
}

void decodeBruker100(std::span<const std::byte> encoded, const Bruker100Layout& layout, std::span<int32_t> pixels) {
  ByteCursor cursor(encoded);
  ByteCursor stored(cursor.take(pixels.size() * layout.pixelBytes));
  ByteCursor underflows = nextTable(cursor, layout.underflows * layout.underflowBytes);
  ByteCursor shorts = nextTable(cursor, layout.shortOverflows * 2);
  ByteCursor longs = nextTable(cursor, layout.longOverflows * 4);
  for (int32_t& pixel : pixels) {
    uint32_t value = nextUnsigned(stored, layout.pixelBytes);
    if (value == 0xff && layout.pixelBytes == 1 && layout.shortOverflows > 0) value = shorts.next<uint16_t>();
    if (value == 0xffff && layout.pixelBytes < 4 && layout.longOverflows > 0) value = longs.next<uint32_t>();
    pixel = value == 0 && layout.underflows > 0 ? nextSigned(underflows, layout.underflowBytes)
                                                : static_cast<int32_t>(value + static_cast<uint32_t>(layout.baseline));
  }
  if (!underflows.rest().empty() || !shorts.rest().empty() || !longs.rest().empty()) {
    throw CorruptData("its tables hold more values than its pixels call for");
  }
}

}  // namespace fiducial
