#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "io/hdf5_library.hpp"

namespace fiducial::hdf5 {

// The stored bytes of a dataset that has one chunk for each frame. All of it may be used from several threads.
class FrameChunks {
 public:
  struct Chunk {
    size_t bytes = 0;
    uint32_t skippedFilters = 0;
    haddr_t address = HADDR_UNDEF;  // Known only from the index.
  };

  // The dataset must outlive this.
  explicit FrameChunks(const Handle& dataset) : dataset_(dataset) {}

  // `offset` is the chunk's first element, and its first axis counts the frames.
  Chunk find(const std::vector<hsize_t>& offset) const;
  // Gives the filters that were skipped for this chunk.
  uint32_t read(const std::vector<hsize_t>& offset, const Chunk& chunk, std::span<std::byte> into) const;

 private:
  void buildIndex(const std::vector<hsize_t>& offset) const;

  const Handle& dataset_;
  mutable size_t lookups_ = 0;  // Guarded by the library's lock.
  // Once this is set, the index and the descriptor stay as they are.
  mutable std::atomic<bool> isIndexed_ = false;
  mutable std::vector<Chunk> index_;
  mutable int descriptor_ = -1;
};

}  // namespace fiducial::hdf5
