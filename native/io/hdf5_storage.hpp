#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/hdf5_library.hpp"

namespace fiducial::hdf5 {

// What a selection takes along one axis. `count` or `block` may be H5S_UNLIMITED.
struct AxisSelection {
  hsize_t start = 0;
  hsize_t stride = 1;
  hsize_t count = 1;
  hsize_t block = 1;
};
using Slab = std::vector<AxisSelection>;

// One mapping of a virtual dataset. A selection is the union of its slabs, and no slab means everything.
struct Mapping {
  std::string file;
  std::string dataset;
  std::vector<Slab> target;
  std::vector<Slab> source;
};

struct FrameRange {
  hsize_t first = 0;
  hsize_t count = 0;
};

// Where a frame may have its room in the file without ever having been written.
enum class SpareRoom { None, Anywhere, AtTheEnd };

// What stands between a dataset and its pixels.
struct Storage {
  std::vector<int> undecodableFilters;
  std::vector<FrameRange> unwritten;  // libhdf5 would return the fill value for these.
  std::optional<std::vector<Mapping>> mappings;
  std::vector<std::string> rawFiles;  // Plain files that hold its bytes, by names from the working directory.
  SpareRoom spareRoom = SpareRoom::None;
  bool fillsWithZeros = true;
};

// The last `frameAxes` axes make a frame, and frames are counted through the others in order.
// Only the first `mostFrames` are sure to be looked at for whether they were written. This needs the lock.
Storage storageOf(hid_t dataset, size_t frameAxes, size_t mostFrames);

// Where a frame starts, on every axis of a dataset.
std::vector<hsize_t> originOfFrame(const std::vector<hsize_t>& shape, size_t frameAxes, hsize_t frame);

}  // namespace fiducial::hdf5
