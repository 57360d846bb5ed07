#include "codecs/bitshuffle.hpp"

#include <lz4.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "support/buffer.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace fiducial {
namespace {

constexpr size_t kHeaderBytes = 12;
constexpr size_t kBytesPerTask = size_t{1} << 20;

uint64_t bigEndian(std::span<const std::byte> bytes, size_t offset, size_t width) {
  if (offset > bytes.size() || bytes.size() - offset < width) throw CorruptData("the bitshuffle chunk is cut short");
  uint64_t value = 0;
  for (size_t i = 0; i < width; ++i) value = value << 8 | static_cast<uint64_t>(bytes[offset + i]);
  return value;
}

// Swaps rows and columns of the 8x8 bit matrix whose rows are the bytes of x.
inline uint64_t transposeBits(uint64_t x) {
  const auto exchange = [&x](int distance, uint64_t mask) {
    const uint64_t different = (x ^ (x >> distance)) & mask;
    x ^= different ^ (different << distance);
  };
  exchange(7, 0x00AA00AA00AA00AAULL);
  exchange(14, 0x0000CCCC0000CCCCULL);
  exchange(28, 0x00000000F0F0F0F0ULL);
  return x;
}

// From bit planes to byte planes, then from byte planes to elements.
template <typename Element>
FIDUCIAL_VECTORISED void unshuffleBlock(const uint8_t* __restrict planes, size_t elements, uint64_t* __restrict scratch,
                                        Element* __restrict output) {
  const size_t planeBytes = elements / 8;
  for (size_t byte = 0; byte < sizeof(Element); ++byte) {
    const uint8_t* eightPlanes = planes + byte * elements;
    for (size_t i = 0; i < planeBytes; ++i) {
      uint64_t matrix = 0;
      for (size_t bit = 0; bit < 8; ++bit) matrix |= uint64_t{eightPlanes[bit * planeBytes + i]} << (8 * bit);
      scratch[byte * planeBytes + i] = transposeBits(matrix);
    }
  }
  const auto* bytePlanes = reinterpret_cast<const uint8_t*>(scratch);
  for (size_t i = 0; i < elements; ++i) {
    Element element = 0;
    for (size_t byte = 0; byte < sizeof(Element); ++byte) {
      element |= static_cast<Element>(Element{bytePlanes[byte * elements + i]} << (8 * byte));
    }
    output[i] = element;
  }
}

// How a chunk divides into blocks: whole ones, a last one of a multiple of 8 elements, and up to 7 plain elements.
class Blocks {
 public:
  Blocks(size_t totalBytes, size_t elementSize, size_t blockBytes) : elementSize_(elementSize) {
    if (elementSize != 1 && elementSize != 2 && elementSize != 4 && elementSize != 8) {
      throw CorruptData("bitshuffle elements of " + std::to_string(elementSize) + " bytes cannot be decoded");
    }
    blockBytes_ = blockBytes ? blockBytes : 8192;
    if (blockBytes_ % (8 * elementSize) != 0 || blockBytes_ > LZ4_MAX_INPUT_SIZE || totalBytes % elementSize != 0) {
      throw CorruptData("the bitshuffle chunk has an impossible block size");
    }
    shuffledBytes_ = totalBytes - totalBytes % (8 * elementSize);
  }

  size_t count() const { return divideUp(shuffledBytes_, blockBytes_); }

  // decode(block, planes) fills in the bit planes of one block.
  template <typename Decode>
  void unshuffle(std::byte* output, const Decode& decode) const {
    const size_t largest = std::min(blockBytes_, shuffledBytes_);
    parallelRanges(count(), divideUp(kBytesPerTask, blockBytes_), [&](size_t begin, size_t end) {
      const Buffer<uint64_t> scratch(largest / 4);
      auto* planes = reinterpret_cast<uint8_t*>(scratch.data() + largest / 8);
      for (size_t block = begin; block < end; ++block) {
        const size_t start = block * blockBytes_;
        const size_t bytes = std::min(blockBytes_, shuffledBytes_ - start);
        decode(block, std::span(planes, bytes));
        const auto into = [&](auto sample) {
          using Element = decltype(sample);
          unshuffleBlock(planes, bytes / sizeof(Element), scratch.data(), reinterpret_cast<Element*>(output + start));
        };
        if (elementSize_ == 1) into(uint8_t{});
        if (elementSize_ == 2) into(uint16_t{});
        if (elementSize_ == 4) into(uint32_t{});
        if (elementSize_ == 8) into(uint64_t{});
      }
    });
  }

  void copyTail(std::span<const std::byte> tail, std::span<std::byte> output) const {
    const size_t bytes = output.size() - shuffledBytes_;
    if (tail.size() < bytes) throw CorruptData("the bitshuffle chunk is cut short");
    std::copy_n(tail.begin(), bytes, output.subspan(shuffledBytes_).begin());
  }

 private:
  size_t elementSize_;
  size_t blockBytes_;
  size_t shuffledBytes_;
};

}  // namespace

size_t bitshuffleDecodedSize(std::span<const std::byte> chunk) { return bigEndian(chunk, 0, 8); }

void decodeBitshuffleLz4(std::span<const std::byte> chunk, size_t elementSize, std::span<std::byte> output) {
  if (const size_t held = bitshuffleDecodedSize(chunk); held != output.size()) {
    throw CorruptData("the bitshuffle chunk holds " + std::to_string(held) + " bytes where " +
                      std::to_string(output.size()) + " are expected");
  }
  const Blocks blocks(output.size(), elementSize, bigEndian(chunk, 8, 4));

  std::vector<std::span<const std::byte>> packed;
  size_t offset = kHeaderBytes;
  while (packed.size() < blocks.count()) {
    const size_t length = bigEndian(chunk, offset, 4);
    offset += 4;
    if (length > chunk.size() - offset || length > LZ4_MAX_INPUT_SIZE) {
      throw CorruptData("an LZ4 block runs past the end of its chunk");
    }
    packed.push_back(chunk.subspan(offset, length));
    offset += length;
  }
  blocks.copyTail(chunk.subspan(offset), output);

  blocks.unshuffle(output.data(), [&](size_t block, std::span<uint8_t> planes) {
    const int size = static_cast<int>(planes.size());
    const int decoded =
        LZ4_decompress_safe(reinterpret_cast<const char*>(packed[block].data()), reinterpret_cast<char*>(planes.data()),
                            static_cast<int>(packed[block].size()), size);
    if (decoded != size) throw CorruptData("LZ4 block " + std::to_string(block) + " does not decode");
  });
}

}  // namespace fiducial
