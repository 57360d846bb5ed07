#pragma once

#include <cstddef>
#include <span>

#include "support/error.hpp"

namespace fiducial {

// The chunk may be sound, but needs more room than it was given.
class NoRoom : public CorruptData {
 public:
  NoRoom() : CorruptData("its chunk decodes to too many bytes") {}
};

// The part of `room` that a chunk claims.
inline std::span<std::byte> claim(std::span<std::byte> room, size_t bytes) {
  if (bytes > room.size()) throw NoRoom();
  return room.first(bytes);
}

// Decoders of HDF5 chunks. Each gives the number of bytes that it wrote into `room`, or throws CorruptData.

size_t decodeDeflateChunk(std::span<const std::byte> chunk, std::span<std::byte> room);
size_t decodeBzip2Chunk(std::span<const std::byte> chunk, std::span<std::byte> room);
// The size, the block size, and LZ4 blocks with their lengths.
size_t decodeLz4Chunk(std::span<const std::byte> chunk, std::span<std::byte> room);
size_t decodeLzfChunk(std::span<const std::byte> chunk, std::span<std::byte> room);
size_t decodeZstdChunk(std::span<const std::byte> chunk, std::span<std::byte> room);
size_t decodeBloscChunk(std::span<const std::byte> chunk, std::span<std::byte> room);
// A Blosc2 frame, of plain bytes or of an array in blocks.
size_t decodeBlosc2Chunk(std::span<const std::byte> chunk, std::span<std::byte> room);
// Not every system has that library.
bool hasBlosc2();
// A baseline JPEG image, grey or RGB, as areaDetector writes it.
size_t decodeJpegChunk(std::span<const std::byte> chunk, std::span<std::byte> room);

}  // namespace fiducial
