// How a Writer takes its frames from other files.
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "io/hdf5_writer.hpp"
#include "support/buffer.hpp"

namespace fiducial::hdf5 {
namespace {

Handle selectAlongFirstAxis(hid_t space, hsize_t first, hsize_t frames) {
  std::vector<hsize_t> count = extentOf(space);
  std::vector<hsize_t> start(count.size(), 0);
  start.at(0) = first;
  count[0] = frames;
  H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
  return Handle(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr));
}

// In a source's name, libhdf5 takes % for the start of a pattern.
std::string literal(const std::string& name) {
  std::string escaped;
  for (const char letter : name) escaped.append(letter == '%' ? 2 : 1, letter);
  return escaped;
}

// Goes on to the next chunk of the same frame, if there is one.
bool advance(std::vector<hsize_t>& offset, const std::vector<hsize_t>& chunk, const std::vector<hsize_t>& extent) {
  for (size_t axis = offset.size() - 1; axis > 0; --axis) {
    if ((offset[axis] += chunk[axis]) < extent[axis]) return true;
    offset[axis] = 0;
  }
  return false;
}

bool readChunk(hid_t dataset, const hsize_t* offset, uint32_t& skippedFilters, std::vector<std::byte>& into) {
  hsize_t bytes = 0;
  if (H5Dget_chunk_storage_size(dataset, offset, &bytes) < 0 || bytes == 0) return false;
  into.resize(bytes);
#if H5_VERSION_GE(2, 0, 0)
  size_t capacity = into.size();
  return H5Dread_chunk2(dataset, H5P_DEFAULT, offset, &skippedFilters, into.data(), &capacity) >= 0;
#else
  return H5Dread_chunk(dataset, H5P_DEFAULT, offset, &skippedFilters, into.data()) >= 0;
#endif
}

std::vector<H5Z_filter_t> filtersOf(hid_t creation) {
  std::vector<H5Z_filter_t> filters;
  for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
    filters.push_back(
        H5Pget_filter2(creation, static_cast<unsigned>(i), nullptr, nullptr, nullptr, 0, nullptr, nullptr));
  }
  return filters;
}

}  // namespace

void Writer::addVirtual(const std::string& path, SampleType type, const std::vector<hsize_t>& shape,
                        const std::vector<VirtualSource>& sources) {
  const auto held = lock();
  makeGroupsAbove(path);
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_obj_track_times(creation.id(), false);
  // What other programs read where a source has gone. Integers get the nearest that they have.
  const double absent = type == SampleType::Float32 ? NAN : type == SampleType::Int32 ? INT32_MIN : UINT8_MAX;
  check(H5Pset_fill_value(creation.id(), H5T_NATIVE_DOUBLE, &absent) >= 0);
  const Handle space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
  hsize_t first = 0;
  for (const auto& [file, dataset, frames] : sources) {
    const Handle own = selectAlongFirstAxis(space.id(), first, frames);
    check(H5Pset_virtual(creation.id(), space.id(), literal(file).c_str(), dataset.c_str(), own.id()) >= 0);
    first += frames;
  }
  checked(
      H5Dcreate2(opened_.id(), path.c_str(), memoryType(type), space.id(), H5P_DEFAULT, creation.id(), H5P_DEFAULT));
}

bool Writer::copyFrames(const std::string& path, const Handle& source, size_t firstFrame, size_t frames) {
  const auto held = lock();
  Handle target = checked(H5Dopen2(opened_.id(), path.c_str(), H5P_DEFAULT));
  const Handle type(H5Dget_type(target.id()));
  const Handle space(H5Dget_space(source.id()));
  const std::vector<hsize_t> extent = extentOf(space.id());
  const std::vector<hsize_t> whole = extentOf(Handle(H5Dget_space(target.id())).id());
  if (extent.empty() || extent[0] < firstFrame + frames ||
      !std::equal(extent.begin() + 1, extent.end(), whole.begin() + 1, whole.end()) ||
      H5Tequal(type.id(), Handle(H5Dget_type(source.id())).id()) <= 0) {
    return false;
  }

  const Handle theirs(H5Dget_create_plist(source.id()));
  const Handle ours(H5Dget_create_plist(target.id()));
  const std::vector<hsize_t> chunk = chunkShapeOf(ours.id());
  if (chunk.empty() || chunk[0] > 1 || chunk != chunkShapeOf(theirs.id()) ||
      filtersOf(ours.id()) != filtersOf(theirs.id())) {
    const Handle memory = selectAlongFirstAxis(space.id(), firstFrame, frames);
    const Buffer<std::byte> data(static_cast<size_t>(H5Sget_simple_extent_npoints(memory.id())) *
                                 H5Tget_size(type.id()));
    if (H5Dread(source.id(), type.id(), memory.id(), space.id(), H5P_DEFAULT, data.data()) < 0) return false;
    write(path, firstFrame, frames, data.span());
  } else {
    std::vector<std::byte> packed;
    for (size_t frame = firstFrame; frame < firstFrame + frames; ++frame) {
      std::vector<hsize_t> offset(extent.size(), 0);
      do {
        uint32_t skipped = 0;
        offset[0] = frame;
        if (!readChunk(source.id(), offset.data(), skipped, packed)) return false;
        offset[0] += framesBefore_;
        check(H5Dwrite_chunk(target.id(), H5P_DEFAULT, skipped, offset.data(), packed.size(), packed.data()) >= 0);
      } while (advance(offset, chunk, extent));
    }
  }
  check(target.close());
  return true;
}

}  // namespace fiducial::hdf5
