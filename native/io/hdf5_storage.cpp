#include "io/hdf5_storage.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include "io/hdf5_fill.hpp"
#include "io/hdf5_filters.hpp"
#include "support/parallel.hpp"

namespace fiducial::hdf5 {
namespace {

// Whether every chunk that starts at `offset` on the axes before `axis` exists.
bool chunksExist(hid_t dataset, const std::vector<hsize_t>& shape, const std::vector<hsize_t>& chunk,
                 std::vector<hsize_t> offset, size_t axis) {
  if (axis == shape.size()) {
    hsize_t bytes = 0;
    return H5Dget_chunk_storage_size(dataset, offset.data(), &bytes) >= 0 && bytes > 0;
  }
  for (; offset[axis] < shape[axis]; offset[axis] += chunk[axis]) {
    if (!chunksExist(dataset, shape, chunk, offset, axis + 1)) return false;
  }
  return true;
}

std::vector<FrameRange> unwrittenFramesOf(hid_t dataset, hid_t creation, size_t frameAxes, size_t mostFrames) {
  const Handle space(H5Dget_space(dataset));
  const std::vector<hsize_t> shape = extentOf(space.id());
  const std::vector<hsize_t> chunk = chunkShapeOf(creation);
  const size_t leading = shape.size() - frameAxes;
  hsize_t frames = 1;
  for (size_t axis = 0; axis < leading; ++axis) frames *= shape[axis];
  if (chunk.size() != shape.size()) {
    if (H5Dget_storage_size(dataset) > 0 || H5Pget_external_count(creation) > 0) return {};
    return {{0, frames}};
  }

  // Counting the chunks is far quicker than asking for each.
  hsize_t all = 1;
  hsize_t ofOneFrame = 1;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    all *= divideUp(shape[axis], chunk[axis]);
    if (axis >= leading) ofOneFrame *= divideUp(shape[axis], chunk[axis]);
  }
  hsize_t unseen = H5S_UNLIMITED;
  if (frames <= mostFrames && H5Dget_num_chunks(dataset, space.id(), &unseen) >= 0 && unseen == all) return {};

  std::vector<FrameRange> unwritten;
  std::vector<hsize_t> last;
  bool isWritten = false;
  for (hsize_t frame = 0; frame < std::min<hsize_t>(frames, mostFrames); ++frame) {
    std::vector<hsize_t> origin = originOfFrame(shape, frameAxes, frame);
    for (size_t axis = 0; axis < leading; ++axis) origin[axis] -= origin[axis] % chunk[axis];
    if (origin != last) {
      isWritten = unseen >= ofOneFrame && chunksExist(dataset, shape, chunk, origin, leading);
      // With more axes, a chunk may come up again.
      if (isWritten && leading == 1) unseen -= ofOneFrame;
      last = std::move(origin);
    }
    if (isWritten) continue;
    if (unwritten.empty() || unwritten.back().first + unwritten.back().count < frame) unwritten.push_back({frame, 0});
    ++unwritten.back().count;
  }
  return unwritten;
}

SpareRoom spareRoomOf(hid_t creation, size_t frameAxes) {
  const std::vector<hsize_t> chunk = chunkShapeOf(creation);
  if (chunk.size() < frameAxes) return SpareRoom::Anywhere;
  H5D_alloc_time_t when = H5D_ALLOC_TIME_INCR;
  H5Pget_alloc_time(creation, &when);
  const bool isShared =
      std::ranges::any_of(std::span(chunk).first(chunk.size() - frameAxes), [](hsize_t n) { return n > 1; });
  return isShared || when != H5D_ALLOC_TIME_INCR ? SpareRoom::AtTheEnd : SpareRoom::None;
}

std::vector<Slab> slabsOf(const Handle& space) {
  if (H5Sget_select_type(space.id()) != H5S_SEL_HYPERSLABS) return {};
  const size_t rank = extentOf(space.id()).size();
  if (H5Sis_regular_hyperslab(space.id()) > 0) {
    std::vector<hsize_t> start(rank), stride(rank), count(rank), block(rank);
    H5Sget_regular_hyperslab(space.id(), start.data(), stride.data(), count.data(), block.data());
    Slab slab;
    for (size_t axis = 0; axis < rank; ++axis) slab.push_back({start[axis], stride[axis], count[axis], block[axis]});
    return {slab};
  }
  std::vector<Slab> slabs(static_cast<size_t>(std::max<hssize_t>(0, H5Sget_select_hyper_nblocks(space.id()))));
  std::vector<hsize_t> corners(slabs.size() * 2 * rank);
  H5Sget_select_hyper_blocklist(space.id(), 0, slabs.size(), corners.data());
  for (size_t i = 0; i < slabs.size(); ++i) {
    const hsize_t* low = &corners[2 * i * rank];
    for (size_t axis = 0; axis < rank; ++axis) slabs[i].push_back({low[axis], 1, 1, low[rank + axis] - low[axis] + 1});
  }
  return slabs;
}

std::string virtualName(hid_t creation, size_t index, decltype(&H5Pget_virtual_filename) get) {
  std::string name(static_cast<size_t>(std::max<ssize_t>(0, get(creation, index, nullptr, 0))), '\0');
  get(creation, index, name.data(), name.size() + 1);
  return name;
}

std::vector<std::string> rawFilesOf(hid_t creation) {
  std::vector<std::string> files;
  std::array<char, PATH_MAX> name{};
  for (int i = 0; i < H5Pget_external_count(creation); ++i) {
    if (H5Pget_external(creation, static_cast<unsigned>(i), name.size() - 1, name.data(), nullptr, nullptr) >= 0)
      files.emplace_back(name.data());
  }
  return files;
}

std::vector<Mapping> mappingsOf(hid_t creation) {
  size_t count = 0;
  H5Pget_virtual_count(creation, &count);
  std::vector<Mapping> mappings;
  for (size_t i = 0; i < count; ++i) {
    const Handle target(H5Pget_virtual_vspace(creation, i));
    if (H5Sget_select_type(target.id()) == H5S_SEL_NONE) continue;
    mappings.push_back({virtualName(creation, i, H5Pget_virtual_filename),
                        virtualName(creation, i, H5Pget_virtual_dsetname), slabsOf(target),
                        slabsOf(Handle(H5Pget_virtual_srcspace(creation, i)))});
  }
  return mappings;
}

}  // namespace

std::vector<hsize_t> originOfFrame(const std::vector<hsize_t>& shape, size_t frameAxes, hsize_t frame) {
  std::vector<hsize_t> origin(shape.size(), 0);
  for (size_t axis = shape.size() - frameAxes; axis-- > 1; frame /= shape[axis]) origin[axis] = frame % shape[axis];
  if (shape.size() > frameAxes) origin[0] = frame;
  return origin;
}

Storage storageOf(hid_t dataset, size_t frameAxes, size_t mostFrames) {
  const Handle creation(H5Dget_create_plist(dataset));
  Storage found;
  for (const Filter& filter : filtersOf(creation.id())) {
    if (!canDecode(filter)) found.undecodableFilters.push_back(filter.id);
  }
  if (H5Pget_layout(creation.id()) == H5D_VIRTUAL) {
    found.mappings = mappingsOf(creation.id());
  } else {
    found.rawFiles = rawFilesOf(creation.id());
    found.unwritten = unwrittenFramesOf(dataset, creation.id(), frameAxes, mostFrames);
    found.spareRoom = spareRoomOf(creation.id(), frameAxes);
    found.fillsWithZeros = std::ranges::all_of(fillOf(dataset), [](std::byte byte) { return byte == std::byte{0}; });
  }
  return found;
}

}  // namespace fiducial::hdf5
