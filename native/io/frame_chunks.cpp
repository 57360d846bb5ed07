#include "io/frame_chunks.hpp"

#include <algorithm>

#include "io/bulk_read.hpp"
#include "io/read_at.hpp"

namespace fiducial::hdf5 {
namespace {

// The viewer takes one frame, and must not wait for a list of all of them.
constexpr size_t kLookupsBeforeIndex = 4;
constexpr size_t kMostIndexedFrames = size_t{1} << 22;
// A smaller chunk stays in the cache of the core that decodes it next.
constexpr size_t kBulkBytes = size_t{4} << 20;

}  // namespace

// With addresses, threads read the file side by side and outside the library's lock. Older releases of the
// library give wrong addresses, and take quadratic time for them.
void FrameChunks::buildIndex([[maybe_unused]] const std::vector<hsize_t>& offset) const {
#if H5_VERSION_GE(1, 14, 4)
  const Handle file(H5Iget_file_id(dataset_.id()));
  const Handle access(H5Fget_access_plist(file.id()));
  void* descriptor = nullptr;
  if (H5Pget_driver(access.id()) != H5FD_SEC2 || H5Fget_vfd_handle(file.id(), access.id(), &descriptor) < 0) return;
  struct Walk {
    const std::vector<hsize_t>& like;
    std::vector<Chunk> chunks;
  } walk{offset, std::vector<Chunk>(
                     std::min<size_t>(extentOf(Handle(H5Dget_space(dataset_.id())).id())[0], kMostIndexedFrames))};
  const auto visit = [](const hsize_t* at, unsigned skipped, haddr_t address, hsize_t bytes, void* data) -> int {
    auto& [like, chunks] = *static_cast<Walk*>(data);
    if (at[0] < chunks.size() && std::equal(like.begin() + 1, like.end(), at + 1))
      chunks[at[0]] = {bytes, skipped, address};
    return H5_ITER_CONT;
  };
  if (H5Dchunk_iter(dataset_.id(), H5P_DEFAULT, visit, &walk) < 0) return;
  descriptor_ = *static_cast<int*>(descriptor);
  index_ = std::move(walk.chunks);
  isIndexed_ = true;
#endif
}

FrameChunks::Chunk FrameChunks::find(const std::vector<hsize_t>& offset) const {
  const auto isListed = [&] { return isIndexed_ && offset[0] < index_.size() && index_[offset[0]].bytes > 0; };
  // The job's writer holds the library's lock for most of the time.
  if (isListed()) return index_[offset[0]];
  const auto held = lock();
  if (lookups_++ == kLookupsBeforeIndex) buildIndex(offset);
  if (isListed()) return index_[offset[0]];
  hsize_t bytes = 0;
  if (H5Dget_chunk_storage_size(dataset_.id(), offset.data(), &bytes) < 0) throw CorruptData(lastError());
  if (bytes == 0) throw CorruptData("it was never written");
  return {bytes};
}

uint32_t FrameChunks::read(const std::vector<hsize_t>& offset, const Chunk& chunk, std::span<std::byte> into) const {
  if (into.size() != chunk.bytes) throw CorruptData("it changed while it was read");
  if (chunk.address != HADDR_UNDEF) {
    (into.size() < kBulkBytes ? readAt : readBulk)(descriptor_, chunk.address, into);
    return chunk.skippedFilters;
  }
  const auto held = lock();
  uint32_t skippedFilters = 0;
#if H5_VERSION_GE(2, 0, 0)
  size_t capacity = into.size();
  const herr_t status =
      H5Dread_chunk2(dataset_.id(), H5P_DEFAULT, offset.data(), &skippedFilters, into.data(), &capacity);
#else
  const herr_t status = H5Dread_chunk(dataset_.id(), H5P_DEFAULT, offset.data(), &skippedFilters, into.data());
#endif
  if (status < 0) throw CorruptData(lastError());
  return skippedFilters;
}

}  // namespace fiducial::hdf5
