#pragma once

#include <cstddef>
#include <span>
#include <vector>

// Chunks of HDF5 filter 32008. Every function throws CorruptData on bad bytes.
namespace fiducial {

enum class BlockCodec { Lz4, Zstd, None };

// `length` bytes at `offset` in the chunk become `bytes` bytes at `target` in the output.
// A last block of fewer than eight elements is neither shuffled nor compressed.
struct BitshuffleBlock {
  size_t offset = 0;
  size_t length = 0;
  size_t target = 0;
  size_t bytes = 0;
  size_t index = 0;
};

// The decoded size that a chunk claims.
size_t bitshuffleDecodedSize(std::span<const std::byte> chunk);

// The blocks lie within the chunk, and fill `outputBytes` exactly.
std::vector<BitshuffleBlock> findBitshuffleBlocks(std::span<const std::byte> chunk, size_t elementSize,
                                                  size_t outputBytes);

// Decodes consecutive blocks on the calling thread. `output` receives the first one's bytes at its start.
void decodeBitshuffleBlocks(std::span<const std::byte> chunk, size_t elementSize, BlockCodec codec,
                            std::span<const BitshuffleBlock> blocks, std::byte* output);

// Decodes a whole chunk on all cores.
void decodeBitshuffle(std::span<const std::byte> chunk, size_t elementSize, BlockCodec codec,
                      std::span<std::byte> output);

// For the filter without compression, whose chunks have no header. `blockElements` of 0 means its default.
// Both spans have the same length.
void unshuffleBits(std::span<const std::byte> planes, size_t elementSize, size_t blockElements,
                   std::span<std::byte> output);

}  // namespace fiducial
