#include "codecs/filters.hpp"

#include <algorithm>

#include "codecs/bitshuffle.hpp"
#include "codecs/byte_order.hpp"
#include "codecs/chunk_codecs.hpp"
#include "codecs/rearrange.hpp"
#include "support/buffer.hpp"

namespace fiducial {
namespace {

using Chunk = std::span<const std::byte>;
using Room = std::span<std::byte>;
using Decoder = size_t (*)(Chunk, Room);

// For the filters whose chunks say all that there is to know.
Decoder plainDecoderOf(int id) {
  switch (id) {
    case kDeflateFilter:
      return decodeDeflateChunk;
    case kBzip2Filter:
      return decodeBzip2Chunk;
    case kLzfFilter:
      return decodeLzfChunk;
    case kBloscFilter:
      return decodeBloscChunk;
    case kLz4Filter:
      return decodeLz4Chunk;
    case kZstdFilter:
      return decodeZstdChunk;
    case kJpegFilter:
      return decodeJpegChunk;
    case kBlosc2Filter:
      return hasBlosc2() ? decodeBlosc2Chunk : nullptr;
    default:
      return nullptr;
  }
}

unsigned parameterOf(const Filter& filter, size_t index) {
  return index < filter.parameters.size() ? filter.parameters[index] : 0;
}

// The data before a Fletcher-32 checksum: two running sums of big-endian words, modulo 65535.
Chunk withoutChecksum(Chunk chunk) {
  constexpr uint64_t kModulus = 65535;
  constexpr size_t kBytesBeforeOverflow = size_t{1} << 20;
  ByteCursor cursor(chunk);
  const Chunk data = cursor.take(chunk.size() - std::min(chunk.size(), sizeof(uint32_t)));
  uint64_t words = 0, sums = 0;
  for (size_t at = 0; at < data.size(); words %= kModulus, sums %= kModulus) {
    for (const size_t end = std::min(data.size() - 1, at + kBytesBeforeOverflow); at < end; at += 2) {
      sums += words += static_cast<uint64_t>(data[at]) << 8 | static_cast<uint64_t>(data[at + 1]);
    }
    if (at + 1 == data.size()) sums += words += static_cast<uint64_t>(data[at++]) << 8;
  }
  // Releases before 1.6.3 wrote each sum with its bytes exchanged.
  for (const bool isExchanged : {false, true}) {
    ByteCursor stated = cursor;
    if (stated.next<uint16_t>(isExchanged) % kModulus == words && stated.next<uint16_t>(isExchanged) % kModulus == sums)
      return data;
  }
  throw CorruptData("its chunk does not match its checksum");
}

}  // namespace

bool Filter::keepsSize() const {
  return id == kShuffleFilter || (id == kBitshuffleFilter && parameterOf(*this, 4) == 0);
}

bool Filter::hasOwnDecoder() const {
  if (id == kShuffleFilter) return parameterOf(*this, 0) > 0;
  if (id != kBitshuffleFilter) return id == kChecksumFilter || plainDecoderOf(id);
  return parameterOf(*this, 2) > 0 && (keepsSize() || parameters[4] == 2 || parameters[4] == 3);
}

size_t Filter::decode(Chunk chunk, Room room) const {
  if (const Decoder decoder = plainDecoderOf(id)) return decoder(chunk, room);
  if (id == kChecksumFilter) chunk = withoutChecksum(chunk);
  const bool isCompressed = id == kBitshuffleFilter && !keepsSize();
  const Room output = claim(room, isCompressed ? bitshuffleDecodedSize(chunk) : chunk.size());
  if (isCompressed) {
    decodeBitshuffle(chunk, parameters[2], isBitshuffleLz4() ? BlockCodec::Lz4 : BlockCodec::Zstd, output);
  } else if (id == kBitshuffleFilter) {
    unshuffleBits(chunk, parameters[2], parameterOf(*this, 3), output);
  } else if (id == kShuffleFilter) {
    unshuffleBytes(chunk, parameters[0], output);
  } else {
    std::ranges::copy(chunk, output.begin());
  }
  return output.size();
}

void undoFilters(std::span<const Filter> filters, uint32_t skipped, Chunk chunk, Room output) {
  std::vector<const Filter*> left;
  for (size_t i = 0; i < filters.size(); ++i) {
    if (!(skipped >> i & 1)) left.push_back(&filters[i]);
  }
  Buffer<std::byte> held;
  for (; left.size() > 1; left.pop_back()) {
    if (left.back()->id == kChecksumFilter) {
      chunk = withoutChecksum(chunk);
      continue;
    }
    Buffer<std::byte> room(mostFilteredBytes(output.size()));
    chunk = room.span().first(left.back()->decode(chunk, room.span()));
    held = std::move(room);
  }
  if (left.empty()) std::ranges::copy(chunk, claim(output, chunk.size()).begin());
  if ((left.empty() ? chunk.size() : left[0]->decode(chunk, output)) != output.size()) {
    throw CorruptData("its chunk is not the size of a frame");
  }
}

}  // namespace fiducial
