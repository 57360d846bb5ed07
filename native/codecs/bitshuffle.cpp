#include "codecs/bitshuffle.hpp"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>

#include "support/buffer.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace fiducial {
namespace {

constexpr size_t kHeaderBytes = 12;
constexpr size_t kDefaultBlockBytes = 8192;
constexpr size_t kSlack = 32;
constexpr size_t kBytesPerTask = size_t{1} << 20;

uint64_t bigEndian(std::span<const std::byte> bytes, size_t offset, size_t width) {
  if (offset > bytes.size() || bytes.size() - offset < width) throw CorruptData("the bitshuffle chunk is cut short");
  uint64_t value = 0;
  for (size_t i = 0; i < width; ++i) value = value << 8 | static_cast<uint64_t>(bytes[offset + i]);
  return value;
}

// Exchanges the bits of `low` that lie `Distance` above Mask with the bits of `high` in Mask.
template <int Distance, uint32_t Mask>
inline void exchangeBits(uint32_t& low, uint32_t& high) {
  const uint32_t different = ((low >> Distance) ^ high) & Mask;
  high ^= different;
  low ^= different << Distance;
}

// Swaps the rows and columns of four 8×8 bit matrices at once: one in each byte of the words.
inline void transposeBits(uint32_t (&words)[8]) {
  for (size_t i = 0; i < 8; i += 2) exchangeBits<1, 0x55555555>(words[i], words[i + 1]);
  for (const size_t i : {0, 1, 4, 5}) exchangeBits<2, 0x33333333>(words[i], words[i + 2]);
  for (size_t i = 0; i < 4; ++i) exchangeBits<4, 0x0F0F0F0F>(words[i], words[i + 4]);
}

// Eight bit planes become eight rows, of which row k holds one byte of every eighth element from k on.
// Planes are read in words, so up to three bytes past the last one.
[[gnu::always_inline]] inline void transposePlanes(const uint8_t* __restrict planes, size_t planeBytes, size_t rowWords,
                                                   uint32_t* __restrict rows) {
#pragma omp simd
  for (size_t i = 0; i < rowWords; ++i) {
    uint32_t words[8];
    for (size_t bit = 0; bit < 8; ++bit) std::memcpy(&words[bit], planes + bit * planeBytes + 4 * i, 4);
    transposeBits(words);
    for (size_t k = 0; k < 8; ++k) rows[k * rowWords + i] = words[k];
  }
}

// `scratch` has room for two blocks, and for kSlack more bytes behind each.
template <size_t ElementSize>
FIDUCIAL_VECTORISED void unshuffleBlock(const uint8_t* __restrict planes, size_t elements, uint32_t* __restrict scratch,
                                        uint8_t* __restrict output) {
  const size_t planeBytes = elements / 8;
  const size_t rowWords = divideUp(planeBytes, 4);
  const auto* rows = reinterpret_cast<const uint8_t*>(scratch);
  uint8_t* bytePlanes = ElementSize == 1 ? output : reinterpret_cast<uint8_t*>(scratch + 8 * rowWords);
  for (size_t byte = 0; byte < ElementSize; ++byte) {
    transposePlanes(planes + byte * elements, planeBytes, rowWords, scratch);
    uint8_t* bytePlane = bytePlanes + byte * elements;
#pragma omp simd
    for (size_t i = 0; i < planeBytes; ++i) {
      for (size_t k = 0; k < 8; ++k) bytePlane[8 * i + k] = rows[4 * k * rowWords + i];
    }
  }
  if (ElementSize == 1) return;
#pragma omp simd
  for (size_t i = 0; i < elements; ++i) {
    for (size_t byte = 0; byte < ElementSize; ++byte) output[ElementSize * i + byte] = bytePlanes[byte * elements + i];
  }
}

// Decodes blocks of at most `largest` bytes, one after the other.
class BlockDecoder {
 public:
  BlockDecoder(size_t elementSize, BlockCodec codec, size_t largest)
      : elementSize_(elementSize),
        codec_(codec),
        planes_(largest + kSlack),
        scratch_((largest + kSlack) / 2),
        zstd_(codec == BlockCodec::Zstd ? ZSTD_createDCtx() : nullptr, ZSTD_freeDCtx) {
    if (codec == BlockCodec::Zstd && !zstd_) throw std::bad_alloc();
  }

  bool decode(std::span<const std::byte> packed, std::span<std::byte> output) const {
    if (output.size() < 8 * elementSize_) {
      std::ranges::copy(packed, output.begin());
      return true;
    }
    if (!expand(packed, output.size())) return false;
    const auto unshuffle = elementSize_ == 1   ? unshuffleBlock<1>
                           : elementSize_ == 2 ? unshuffleBlock<2>
                           : elementSize_ == 4 ? unshuffleBlock<4>
                                               : unshuffleBlock<8>;
    unshuffle(planes_.data(), output.size() / elementSize_, scratch_.data(), reinterpret_cast<uint8_t*>(output.data()));
    return true;
  }

 private:
  bool expand(std::span<const std::byte> packed, size_t bytes) const {
    if (codec_ == BlockCodec::None) {
      std::memcpy(planes_.data(), packed.data(), bytes);
      return true;
    }
    if (zstd_) return ZSTD_decompressDCtx(zstd_.get(), planes_.data(), bytes, packed.data(), packed.size()) == bytes;
    return LZ4_decompress_safe(reinterpret_cast<const char*>(packed.data()), reinterpret_cast<char*>(planes_.data()),
                               static_cast<int>(packed.size()), static_cast<int>(bytes)) == static_cast<int>(bytes);
  }

  size_t elementSize_;
  BlockCodec codec_;
  Buffer<uint8_t> planes_;
  Buffer<uint32_t> scratch_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd_;
};

size_t checkedBlockBytes(size_t stated, size_t elementSize, size_t outputBytes) {
  if (elementSize != 1 && elementSize != 2 && elementSize != 4 && elementSize != 8) {
    throw CorruptData("bitshuffle elements of " + std::to_string(elementSize) + " bytes cannot be decoded");
  }
  const size_t blockBytes = stated ? stated : kDefaultBlockBytes;
  if (blockBytes % (8 * elementSize) != 0 || blockBytes > LZ4_MAX_INPUT_SIZE || outputBytes % elementSize != 0) {
    throw CorruptData("the bitshuffle chunk has an impossible block size");
  }
  return blockBytes;
}

void decodeInParallel(std::span<const std::byte> chunk, size_t elementSize, BlockCodec codec,
                      std::span<const BitshuffleBlock> blocks, std::span<std::byte> output) {
  if (blocks.empty()) return;
  parallelRanges(blocks.size(), divideUp(kBytesPerTask, blocks[0].bytes), [&](size_t begin, size_t end) {
    decodeBitshuffleBlocks(chunk, elementSize, codec, blocks.subspan(begin, end - begin),
                           &output[blocks[begin].target]);
  });
}

}  // namespace

size_t bitshuffleDecodedSize(std::span<const std::byte> chunk) { return bigEndian(chunk, 0, 8); }

std::vector<BitshuffleBlock> findBitshuffleBlocks(std::span<const std::byte> chunk, size_t elementSize,
                                                  size_t outputBytes) {
  if (const size_t held = bitshuffleDecodedSize(chunk); held != outputBytes) {
    throw CorruptData("the bitshuffle chunk holds " + std::to_string(held) + " bytes where " +
                      std::to_string(outputBytes) + " are expected");
  }
  const size_t blockBytes = checkedBlockBytes(bigEndian(chunk, 8, 4), elementSize, outputBytes);
  const size_t tailBytes = outputBytes % (8 * elementSize);
  const size_t shuffledBytes = outputBytes - tailBytes;
  std::vector<BitshuffleBlock> blocks;
  blocks.reserve(std::min(shuffledBytes / blockBytes, chunk.size() / 4) + 2);
  size_t offset = kHeaderBytes;
  for (size_t target = 0; target < shuffledBytes; target += blockBytes) {
    const size_t length = bigEndian(chunk, offset, 4);
    offset += 4;
    if (length > chunk.size() - offset || length > LZ4_MAX_INPUT_SIZE) {
      throw CorruptData("a compressed block runs past the end of its chunk");
    }
    blocks.push_back({offset, length, target, std::min(blockBytes, shuffledBytes - target), blocks.size()});
    offset += length;
  }
  if (chunk.size() - offset < tailBytes) throw CorruptData("the bitshuffle chunk is cut short");
  if (tailBytes > 0) blocks.push_back({offset, tailBytes, shuffledBytes, tailBytes, blocks.size()});
  return blocks;
}

void decodeBitshuffleBlocks(std::span<const std::byte> chunk, size_t elementSize, BlockCodec codec,
                            std::span<const BitshuffleBlock> blocks, std::byte* output) {
  if (blocks.empty()) return;
  const BlockDecoder decoder(elementSize, codec, blocks[0].bytes);
  for (const BitshuffleBlock& block : blocks) {
    if (!decoder.decode(chunk.subspan(block.offset, block.length),
                        {output + (block.target - blocks[0].target), block.bytes})) {
      throw CorruptData(std::string(codec == BlockCodec::Lz4 ? "LZ4" : "Zstandard") + " block " +
                        std::to_string(block.index) + " does not decode");
    }
  }
}

void decodeBitshuffle(std::span<const std::byte> chunk, size_t elementSize, BlockCodec codec,
                      std::span<std::byte> output) {
  decodeInParallel(chunk, elementSize, codec, findBitshuffleBlocks(chunk, elementSize, output.size()), output);
}

void unshuffleBits(std::span<const std::byte> planes, size_t elementSize, size_t blockElements,
                   std::span<std::byte> output) {
  const size_t blockBytes = checkedBlockBytes(blockElements * elementSize, elementSize, output.size());
  const size_t shuffledBytes = output.size() - output.size() % (8 * elementSize);
  std::vector<BitshuffleBlock> blocks;
  for (size_t at = 0; at < output.size(); at += blocks.back().bytes) {
    const size_t bytes = at < shuffledBytes ? std::min(blockBytes, shuffledBytes - at) : output.size() - at;
    blocks.push_back({at, bytes, at, bytes, blocks.size()});
  }
  decodeInParallel(planes, elementSize, BlockCodec::None, blocks, output);
}

}  // namespace fiducial
