#include "codecs/chunk_codecs.hpp"

#include <lz4.h>
#include <zstd.h>

#include <cstdint>

#include "codecs/byte_order.hpp"

namespace fiducial {

void decodeLz4Chunk(std::span<const std::byte> chunk, std::span<std::byte> output) {
  ByteCursor cursor(chunk);
  if (cursor.next<uint64_t>(true) != output.size()) throw CorruptData("its LZ4 chunk claims another size");
  const size_t blockBytes = std::min<size_t>(cursor.next<uint32_t>(true), output.size());
  if (blockBytes == 0 || blockBytes > LZ4_MAX_INPUT_SIZE) throw CorruptData("its LZ4 block size is impossible");
  for (size_t at = 0; at < output.size(); at += blockBytes) {
    const size_t size = std::min(blockBytes, output.size() - at);
    const auto block = cursor.take(cursor.next<uint32_t>(true));
    // A block that would not shrink is stored as it is.
    if (block.size() == size) {
      std::memcpy(&output[at], block.data(), size);
      continue;
    }
    const int wanted = static_cast<int>(size);
    if (block.size() > INT32_MAX ||
        LZ4_decompress_safe(reinterpret_cast<const char*>(block.data()), reinterpret_cast<char*>(&output[at]),
                            static_cast<int>(block.size()), wanted) != wanted) {
      throw CorruptData("an LZ4 block does not decode");
    }
  }
}

void decodeLzfChunk(std::span<const std::byte> chunk, std::span<std::byte> output) {
  ByteCursor cursor(chunk);
  size_t at = 0;
  const auto requireRoom = [&](size_t length) {
    if (length > output.size() - at) throw CorruptData("its LZF chunk decodes to too many bytes");
  };
  while (!cursor.rest().empty()) {
    // The top three bits give a match's length, or are zero for a run of literals.
    const size_t control = cursor.next<uint8_t>();
    size_t length = control >> 5;
    if (length == 0) {
      requireRoom(control + 1);
      std::memcpy(&output[at], cursor.take(control + 1).data(), control + 1);
      at += control + 1;
      continue;
    }
    length += 2 + (length == 7 ? cursor.next<uint8_t>() : 0);
    const size_t distance = ((control & 31) << 8 | cursor.next<uint8_t>()) + 1;
    if (distance > at) throw CorruptData("its LZF chunk refers to bytes before its start");
    requireRoom(length);
    for (const size_t end = at + length; at < end; ++at) output[at] = output[at - distance];
  }
  if (at != output.size()) throw CorruptData("its LZF chunk decodes to too few bytes");
}

void decodeZstdChunk(std::span<const std::byte> chunk, std::span<std::byte> output) {
  if (ZSTD_decompress(output.data(), output.size(), chunk.data(), chunk.size()) != output.size()) {
    throw CorruptData("its Zstandard chunk does not decode");
  }
}

}  // namespace fiducial
