#include "codecs/chunk_codecs.hpp"

#include <blosc.h>
#include <bzlib.h>
#include <lz4.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <climits>
#include <cstdint>

#include "codecs/byte_order.hpp"

namespace fiducial {

size_t decodeDeflateChunk(std::span<const std::byte> chunk, std::span<std::byte> room) {
  uLongf decoded = room.size();
  const int status = uncompress(reinterpret_cast<Bytef*>(room.data()), &decoded,
                                reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
  if (status != Z_OK) throw CorruptData("the gzip chunk does not decode to one frame");
  return decoded;
}

size_t decodeBzip2Chunk(std::span<const std::byte> chunk, std::span<std::byte> room) {
  auto decoded = static_cast<unsigned>(std::min<size_t>(room.size(), UINT_MAX));
  auto* packed = const_cast<char*>(reinterpret_cast<const char*>(chunk.data()));
  const int status = BZ2_bzBuffToBuffDecompress(reinterpret_cast<char*>(room.data()), &decoded, packed,
                                                static_cast<unsigned>(chunk.size()), 0, 0);
  if (status == BZ_OUTBUFF_FULL) throw NoRoom();
  if (status != BZ_OK) throw CorruptData("its bzip2 chunk does not decode");
  return decoded;
}

size_t decodeLz4Chunk(std::span<const std::byte> chunk, std::span<std::byte> room) {
  ByteCursor cursor(chunk);
  const auto output = claim(room, cursor.next<uint64_t>(true));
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
  return output.size();
}

size_t decodeLzfChunk(std::span<const std::byte> chunk, std::span<std::byte> room) {
  ByteCursor cursor(chunk);
  size_t at = 0;
  while (!cursor.rest().empty()) {
    // The top three bits give a match's length, or are zero for a run of literals.
    const size_t control = cursor.next<uint8_t>();
    size_t length = control >> 5;
    if (length == 0) {
      claim(room, at + control + 1);
      std::memcpy(&room[at], cursor.take(control + 1).data(), control + 1);
      at += control + 1;
      continue;
    }
    length += 2 + (length == 7 ? cursor.next<uint8_t>() : 0);
    const size_t distance = ((control & 31) << 8 | cursor.next<uint8_t>()) + 1;
    if (distance > at) throw CorruptData("its LZF chunk refers to bytes before its start");
    claim(room, at + length);
    for (const size_t end = at + length; at < end; ++at) room[at] = room[at - distance];
  }
  return at;
}

size_t decodeZstdChunk(std::span<const std::byte> chunk, std::span<std::byte> room) {
  const size_t decoded = ZSTD_decompress(room.data(), room.size(), chunk.data(), chunk.size());
  if (ZSTD_getErrorCode(decoded) == ZSTD_error_dstSize_tooSmall) throw NoRoom();
  if (ZSTD_isError(decoded)) throw CorruptData("its Zstandard chunk does not decode");
  return decoded;
}

size_t decodeBloscChunk(std::span<const std::byte> chunk, std::span<std::byte> room) {
  // The decoder trusts the length in the chunk's header.
  size_t claimed = 0;
  if (blosc_cbuffer_validate(chunk.data(), chunk.size(), &claimed) < 0)
    throw CorruptData("its Blosc header is damaged");
  const auto output = claim(room, claimed);
  if (blosc_decompress_ctx(chunk.data(), output.data(), output.size(), 1) != static_cast<int64_t>(claimed)) {
    throw CorruptData("its Blosc chunk does not decode");
  }
  return claimed;
}

}  // namespace fiducial
