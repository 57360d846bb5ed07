#include "codecs/oxford.hpp"

#include <array>

#include "codecs/byte_order.hpp"

namespace fiducial {
namespace {

constexpr int kByteZero = 127;
// These two stand for a difference of 16 and of 32 bits.
constexpr int kShortMark = 127;
constexpr int kLongMark = 128;

// Adds up differences, which writers let wrap round.
class RunningSum {
 public:
  RunningSum(ByteCursor& shorts, ByteCursor& longs) : shorts_(shorts), longs_(longs) {}

  int32_t add(int difference) {
    if (difference == kShortMark) {
      difference = shorts_.next<int16_t>();
    } else if (difference == kLongMark) {
      difference = longs_.next<int32_t>();
    }
    return static_cast<int32_t>(sum_ += static_cast<uint32_t>(difference));
  }

  void addBytes(ByteCursor& bytes, std::span<int32_t> pixels) {
    for (int32_t& pixel : pixels) pixel = add(bytes.next<uint8_t>() - kByteZero);
  }

 private:
  ByteCursor& shorts_;
  ByteCursor& longs_;
  uint32_t sum_ = 0;
};

void requireEnd(const ByteCursor& cursor) {
  if (!cursor.rest().empty()) throw CorruptData("it has fewer wide differences than its header says");
}

// After the first pixel come pairs of blocks, each pair with a byte that gives their widths. The rest are bytes.
void decodeTy6Row(ByteCursor cursor, std::span<int32_t> row) {
  constexpr size_t kBlock = 8;
  RunningSum sum(cursor, cursor);
  sum.addBytes(cursor, row.first(1));
  for (row = row.subspan(1); row.size() >= 2 * kBlock; row = row.subspan(2 * kBlock)) {
    const unsigned widths = cursor.next<uint8_t>();
    std::array<int, 2 * kBlock> differences;
    for (size_t block = 0; block < 2; ++block) {
      const unsigned width = widths >> (4 * block) & 15;
      if (width > 8) throw CorruptData("a block of its TY6 data claims more than 8 bits");
      const int zero = width == 0 ? 0 : (1 << (width - 1)) - 1;
      BitCursor bits(ByteCursor(cursor.take(width)));
      for (size_t i = 0; i < kBlock; ++i) differences[block * kBlock + i] = static_cast<int>(bits.next(width)) - zero;
    }
    for (size_t i = 0; i < differences.size(); ++i) row[i] = sum.add(differences[i]);
  }
  sum.addBytes(cursor, row);
}

}  // namespace

void decodeOxfordTy1(std::span<const std::byte> encoded, size_t shortCount, std::span<int32_t> pixels) {
  ByteCursor longs(encoded);
  ByteCursor bytes(longs.take(pixels.size()));
  ByteCursor shorts(longs.take(shortCount * sizeof(int16_t)));
  RunningSum(shorts, longs).addBytes(bytes, pixels);
  requireEnd(shorts);
  requireEnd(longs);
}

void decodeOxfordTy5(std::span<const std::byte> encoded, size_t columns, std::span<int32_t> pixels) {
  ByteCursor cursor(encoded);
  for (size_t at = 0; at < pixels.size(); at += columns) {
    RunningSum(cursor, cursor).addBytes(cursor, pixels.subspan(at, columns));
  }
  requireEnd(cursor);
}

void decodeOxfordTy6(std::span<const std::byte> encoded, size_t columns, std::span<int32_t> pixels) {
  ByteCursor places(encoded);
  const auto rows = places.take(places.next<uint32_t>());
  for (size_t at = 0; at < pixels.size(); at += columns) {
    ByteCursor row(rows);
    row.take(places.next<uint32_t>());
    decodeTy6Row(row, pixels.subspan(at, columns));
  }
}

}  // namespace fiducial
