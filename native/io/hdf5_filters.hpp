#pragma once

#include <hdf5.h>

#include <span>
#include <vector>

namespace fiducial::hdf5 {

inline constexpr H5Z_filter_t kBitshuffleFilter = 32008;

struct Filter {
  H5Z_filter_t id = 0;
  std::vector<unsigned> parameters;

  bool isBitshuffleLz4() const { return id == kBitshuffleFilter && parameters.size() > 4 && parameters[4] == 2; }
  // Whether decode() takes it, without libhdf5 and its lock.
  bool hasOwnDecoder() const;
  // Throws CorruptData unless the chunk fills `output` exactly.
  void decode(std::span<const std::byte> chunk, std::span<std::byte> output) const;
};

// These need the library's lock.

std::vector<Filter> filtersOf(hid_t creation);
// By our decoders or by libhdf5's.
bool canDecode(const Filter& filter);
// Lends our decoders to libhdf5, for chunks that it has to assemble into frames itself.
void registerFilters();
// H5Dread, given the size of the dataset's chunks or 0 if it has none. libhdf5 1.10 reads a whole chunk out of
// whatever a filter returns, so ours has to refuse a corrupt chunk that decodes to less.
herr_t readSelection(hid_t dataset, hid_t type, hid_t memorySpace, hid_t fileSpace, size_t chunkBytes, void* into);

}  // namespace fiducial::hdf5
