#pragma once

#include <cstddef>
#include <span>

namespace fiducial {

// Decoders of HDF5 chunks. Each throws CorruptData unless it fills `output` exactly.

// Filter 32004: the size, the block size, and LZ4 blocks with their lengths.
void decodeLz4Chunk(std::span<const std::byte> chunk, std::span<std::byte> output);
// Filter 32000, which h5py brings.
void decodeLzfChunk(std::span<const std::byte> chunk, std::span<std::byte> output);
// Filter 32015: one Zstandard frame.
void decodeZstdChunk(std::span<const std::byte> chunk, std::span<std::byte> output);

}  // namespace fiducial
