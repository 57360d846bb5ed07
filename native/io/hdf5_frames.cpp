#include "io/hdf5_frames.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "codecs/bitshuffle.hpp"
#include "codecs/deflate.hpp"
#include "io/frame_chunks.hpp"
#include "support/buffer.hpp"
#include "support/error.hpp"

namespace fiducial::hdf5 {
namespace {

// Room to keep the chunks of one frame when they span several frames.
constexpr size_t kChunkCacheBytes = size_t{256} << 20;
constexpr size_t kChunkCacheSlots = 10007;

bool weDecode(const Filter& filter) {
  return filter.id == H5Z_FILTER_DEFLATE || filter.id == H5Z_FILTER_SHUFFLE || filter.isBitshuffleLz4();
}

// Each stage of these pipelines decodes to exactly one frame.
bool weDecode(const std::vector<Filter>& filters) {
  if (filters.size() == 2) return filters[0].id == H5Z_FILTER_SHUFFLE && filters[1].id == H5Z_FILTER_DEFLATE;
  return filters.size() == 1 && weDecode(filters[0]);
}

// Fresh pages cost more than reading a chunk into them, so each thread keeps its own until they are far too many.
std::span<std::byte> chunkBuffer(size_t bytes) {
  thread_local Buffer<std::byte> kept;
  if (kept.size() < bytes || kept.size() > 8 * bytes) kept = Buffer<std::byte>(bytes + bytes / 4);
  return kept.span().first(bytes);
}

// Compressed chunks that are whole frames are decoded here, outside the library's lock and so in parallel.
class Frames final : public SourceReader {
 public:
  Frames(const std::string& file, const std::string& path, const FrameLayout& layout) : layout_(layout) {
    const auto held = lock();
    opened_ = openForReading(file);
    dataset_ = openDataset(opened_, file, path);
    const Handle creation(H5Dget_create_plist(dataset_.id()));
    const Handle type(H5Dget_type(dataset_.id()));
    std::vector<hsize_t> oneFrame = extentOf(Handle(H5Dget_space(dataset_.id())).id());
    rank_ = oneFrame.size();
    if (rank_ > 2) oneFrame[0] = 1;
    std::vector<hsize_t> expected(std::max<size_t>(rank_, 2) - 2, 1);
    expected.insert(expected.end(), {layout.rows, layout.columns});
    if (oneFrame != expected || sampleTypeOf(type.id()) != layout.type) {
      throw unreadable(file, "the dataset " + path + " changed after it was opened. Open the series again.");
    }

    filters_ = filtersOf(creation.id());
    const std::vector<hsize_t> chunk = chunkShapeOf(creation.id());
    if (!chunk.empty())
      chunkBytes_ = std::accumulate(chunk.begin(), chunk.end(), sizeOf(layout.type), std::multiplies());
    decodesChunks_ = chunk == oneFrame && weDecode(filters_) && H5Tequal(type.id(), memoryType(layout.type)) > 0;
    if (rank_ > 2 && !chunk.empty() && chunk[0] > 1) {
      const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
      H5Pset_chunk_cache(access.id(), kChunkCacheSlots, kChunkCacheBytes, 1.0);
      dataset_.close();
      dataset_ = openDataset(opened_, file, path, access.id());
    }
  }

  void read(size_t frame, std::span<std::byte> destination) const override {
    if (!decodesChunks_) return readThroughLibrary(frame, destination);
    const FrameChunks::Chunk stored = chunks_.find(offsetOf(frame));
    const std::span<std::byte> chunk = chunkBuffer(stored.bytes);
    const uint32_t skippedFilters = chunks_.read(offsetOf(frame), stored, chunk);
    std::vector<const Filter*> applied;
    for (size_t i = 0; i < filters_.size(); ++i) {
      if (!(skippedFilters >> i & 1)) applied.push_back(&filters_[i]);
    }
    if (applied.size() < 2) return decode(applied.empty() ? nullptr : applied[0], chunk, destination);
    const Buffer<std::byte> shuffled(destination.size());
    decode(applied[1], chunk, shuffled.span());
    decode(applied[0], shuffled.span(), destination);
  }

  size_t packedBytes(size_t frame) const override {
    if (!decodesChunks_ || !filters_[0].isBitshuffleLz4() || filters_[0].parameters[2] != sizeOf(layout_.type))
      return 0;
    // A chunk whose filter was skipped holds the plain frame, and only the index would say so.
    const size_t bytes = chunks_.find(offsetOf(frame)).bytes;
    return bytes == layout_.bytes() ? 0 : bytes;
  }

  void readPacked(size_t frame, std::span<std::byte> chunk) const override {
    if (chunks_.read(offsetOf(frame), chunks_.find(offsetOf(frame)), chunk) != 0) {
      throw CorruptData("its chunk is not the size of a frame");
    }
  }

 private:
  void readThroughLibrary(size_t frame, std::span<std::byte> destination) const {
    const auto held = lock();
    const Handle fileSpace(H5Dget_space(dataset_.id()));
    const Handle memorySpace = selectFrames(fileSpace.id(), frame, 1);
    if (readSelection(dataset_.id(), memoryType(layout_.type), memorySpace.id(), fileSpace.id(), chunkBytes_,
                      destination.data()) < 0) {
      throw CorruptData(lastError());
    }
  }

  std::vector<hsize_t> offsetOf(size_t frame) const {
    std::vector<hsize_t> offset(rank_, 0);
    offset[0] = frame;
    return offset;
  }

  void decode(const Filter* filter, std::span<const std::byte> chunk, std::span<std::byte> frame) const {
    if (filter && filter->id == H5Z_FILTER_DEFLATE) return decodeDeflate(chunk, frame);
    if (filter && filter->id == kBitshuffleFilter)
      return decodeBitshuffle(chunk, filter->parameters[2], BlockCodec::Lz4, frame);
    if (chunk.size() != frame.size()) throw CorruptData("its chunk is not the size of a frame");
    if (filter) return unshuffleBytes(chunk, sizeOf(layout_.type), frame);
    std::ranges::copy(chunk, frame.begin());
  }

  FrameLayout layout_;
  Handle opened_;
  Handle dataset_;
  FrameChunks chunks_{dataset_};
  size_t rank_ = 0;
  size_t chunkBytes_ = 0;
  std::vector<Filter> filters_;
  bool decodesChunks_ = false;
};

}  // namespace

std::unique_ptr<SourceReader> openFrames(const std::string& file, const Hdf5Source& source, const FrameLayout& layout) {
  return std::make_unique<Frames>(file, source.dataset, layout);
}

}  // namespace fiducial::hdf5
