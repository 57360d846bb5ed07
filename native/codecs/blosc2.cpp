// Apart from the other chunk codecs, because the headers of the two Blosc libraries cannot be included together.
#include "codecs/chunk_codecs.hpp"

#ifdef FIDUCIAL_HAS_BLOSC2

#include <b2nd.h>
#include <blosc2.h>

#include <algorithm>
#include <memory>
#include <mutex>

namespace fiducial {
namespace {

// The library allocates a chunk with its padding, and a large request ends the process.
constexpr int64_t kLargestPaddedChunk = int64_t{1} << 30;
constexpr int64_t kMostPadding = 16;

CorruptData undecodable() { return CorruptData("its Blosc2 chunk does not decode"); }

// Gives the bytes that the frame's one chunk claims. For a codec that is not built in, the library would start
// Python to look for a plug-in.
int32_t checkedChunkBytes(blosc2_schunk* frame) {
  uint8_t* chunk = nullptr;
  bool isOurs = false;
  const int stored = frame->nchunks == 1 ? blosc2_schunk_get_chunk(frame, 0, &chunk, &isOurs) : -1;
  const std::unique_ptr<uint8_t, decltype(&free)> owned(isOurs ? chunk : nullptr, free);
  int32_t bytes = 0;
  if (stored < BLOSC_MIN_HEADER_LENGTH || blosc2_cbuffer_sizes(chunk, &bytes, nullptr, nullptr) < 0)
    throw undecodable();
  if (chunk[BLOSC2_CHUNK_FLAGS] >> 5 > BLOSC_ZSTD_FORMAT) {
    throw CorruptData("its Blosc2 chunk needs a plug-in codec, such as JPEG 2000, which is not read");
  }
  return bytes;
}

using Frame = std::unique_ptr<blosc2_schunk, decltype(&blosc2_schunk_free)>;

// An array is stored block by block, with padding.
size_t decodeArray(Frame frame, int64_t paddedBytes, std::span<std::byte> room) {
  b2nd_array_t* opened = nullptr;
  if (b2nd_from_schunk(frame.get(), &opened) < 0) throw undecodable();
  const std::unique_ptr<b2nd_array_t, decltype(&b2nd_free)> array(opened, b2nd_free);
  const int64_t itemBytes = frame.release()->typesize;
  if (array->nitems <= 0 || array->nitems > array->extchunknitems || array->extchunknitems > kLargestPaddedChunk ||
      array->extchunknitems * itemBytes != paddedBytes) {
    throw undecodable();
  }
  const auto output = claim(room, static_cast<size_t>(array->nitems * itemBytes));
  const auto bytes = static_cast<int64_t>(output.size());
  if (paddedBytes > std::min(kLargestPaddedChunk, kMostPadding * bytes + (1 << 20)) ||
      b2nd_to_cbuffer(array.get(), output.data(), bytes) < 0) {
    throw undecodable();
  }
  return output.size();
}

}  // namespace

bool hasBlosc2() { return true; }

size_t decodeBlosc2Chunk(std::span<const std::byte> chunk, std::span<std::byte> room) {
  static std::once_flag initialised;
  std::call_once(initialised, blosc2_init);
  auto* stored = const_cast<uint8_t*>(reinterpret_cast<const uint8_t*>(chunk.data()));
  Frame frame(blosc2_schunk_from_buffer(stored, static_cast<int64_t>(chunk.size()), false), blosc2_schunk_free);
  if (!frame) throw CorruptData("its Blosc2 header is damaged");
  const int32_t bytes = checkedChunkBytes(frame.get());
  if (blosc2_meta_exists(frame.get(), "b2nd") >= 0 || blosc2_meta_exists(frame.get(), "caterva") >= 0) {
    return decodeArray(std::move(frame), bytes, room);
  }
  const auto output = claim(room, static_cast<size_t>(bytes));
  if (blosc2_schunk_decompress_chunk(frame.get(), 0, output.data(), bytes) != bytes) throw undecodable();
  return output.size();
}

}  // namespace fiducial

#else

namespace fiducial {

bool hasBlosc2() { return false; }

size_t decodeBlosc2Chunk(std::span<const std::byte>, std::span<std::byte>) {
  throw CorruptData("this build has no Blosc2 library");
}

}  // namespace fiducial

#endif
