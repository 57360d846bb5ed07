#pragma once

#include <hdf5.h>

#include <span>
#include <vector>

#include "codecs/filters.hpp"

// All of these need the library's lock.
namespace fiducial::hdf5 {

// How a dataset's chunks are stored. One without chunks has 0 bytes.
struct ChunkPipeline {
  std::span<const Filter> filters;
  size_t chunkBytes = 0;
};

std::vector<Filter> filtersOf(hid_t creation);
// By our decoders or by libhdf5's.
bool canDecode(const Filter& filter);
// Lends our decoders to libhdf5, for chunks that it has to assemble into frames itself.
void registerFilters();
// H5Dread. libhdf5 1.10 reads a whole chunk out of whatever a filter returns, so ours have to refuse a corrupt chunk
// that decodes to less.
herr_t readSelection(hid_t dataset, hid_t type, hid_t memorySpace, hid_t fileSpace, const ChunkPipeline& pipeline,
                     void* into);

}  // namespace fiducial::hdf5
