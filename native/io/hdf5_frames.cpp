#include "io/hdf5_frames.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "io/file_readers.hpp"
#include "io/frame_chunks.hpp"
#include "io/hdf5_filters.hpp"
#include "io/hdf5_storage.hpp"
#include "support/buffer.hpp"
#include "support/error.hpp"

namespace fiducial::hdf5 {
namespace {

// Room to keep the chunks of one frame when they span several frames.
constexpr size_t kChunkCacheBytes = size_t{256} << 20;
constexpr size_t kChunkCacheSlots = 10007;

size_t productOf(std::span<const hsize_t> lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), size_t{1}, std::multiplies());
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
  Frames(const std::string& file, const Hdf5Source& source, const FrameLayout& layout)
      : source_(source), layout_(layout) {
    const auto held = lock();
    opened_ = openForReading(file);
    dataset_ = openDataset(opened_, file, source.dataset);
    const Handle creation(H5Dget_create_plist(dataset_.id()));
    const Handle type(H5Dget_type(dataset_.id()));
    oneFrame_ = shape_ = extentOf(Handle(H5Dget_space(dataset_.id())).id());
    const size_t leading = shape_.size() - std::min(shape_.size(), source.frameAxes);
    std::fill_n(oneFrame_.begin(), leading, 1);
    if (shape_.size() < source.frameAxes || productOf(shape_) == 0 || shape_[leading] != layout.rows ||
        productOf(oneFrame_) != layout.pixels() || sampleTypeOf(type.id()) != layout.type) {
      throw unreadable(file, "the dataset " + source.dataset + " changed after it was opened. Open the series again.");
    }

    const bool isHostType = H5Tequal(type.id(), memoryType(layout.type)) > 0;
    if (isHostType && H5Pget_layout(creation.id()) == H5D_CONTIGUOUS && H5Dget_storage_size(dataset_.id()) > 0) {
      address_ = H5Dget_offset(dataset_.id());
    }
    filters_ = filtersOf(creation.id());
    const std::vector<hsize_t> chunk = chunkShapeOf(creation.id());
    if (!chunk.empty()) chunkBytes_ = productOf(chunk) * sizeOf(layout.type);
    // FrameChunks needs frames that differ on the first axis alone.
    const bool isOneAxis = leading < 2 || source.step % productOf(std::span(shape_).subspan(1, leading - 1)) == 0;
    decodesChunks_ =
        chunk == oneFrame_ && isOneAxis && std::ranges::all_of(filters_, &Filter::hasOwnDecoder) && isHostType;
    if (!chunk.empty() && productOf(std::span(chunk).first(leading)) > 1) {
      const Handle access = datasetAccess();
      H5Pset_chunk_cache(access.id(), kChunkCacheSlots, kChunkCacheBytes, 1.0);
      dataset_.close();
      dataset_ = openDataset(opened_, file, source.dataset, access);
    }
  }

  // Set where the frames lie in the file as they do in memory.
  std::optional<RawSource> plainSource() const {
    if (address_ == HADDR_UNDEF) return std::nullopt;
    return RawSource{address_ + source_.start * layout_.bytes(), source_.step * layout_.bytes(), false};
  }

  void read(size_t frame, std::span<std::byte> destination) const override {
    if (!decodesChunks_) return readThroughLibrary(frame, destination);
    const FrameChunks::Chunk stored = chunks_.find(offsetOf(frame));
    if (filters_.empty()) {
      chunks_.read(offsetOf(frame), stored, destination);
      return;
    }
    if (stored.bytes > mostFilteredBytes(destination.size())) throw CorruptData("its chunk is far larger than a frame");
    const std::span<std::byte> chunk = chunkBuffer(stored.bytes);
    undoFilters(filters_, chunks_.read(offsetOf(frame), stored, chunk), chunk, destination);
  }

  size_t packedBytes(size_t frame) const override {
    if (!decodesChunks_ || filters_.size() != 1 || !filters_[0].isBitshuffleLz4() ||
        filters_[0].parameters[2] != sizeOf(layout_.type))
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
    H5Sselect_hyperslab(fileSpace.id(), H5S_SELECT_SET, offsetOf(frame).data(), nullptr, oneFrame_.data(), nullptr);
    const Handle memorySpace(H5Screate_simple(static_cast<int>(oneFrame_.size()), oneFrame_.data(), nullptr));
    if (readSelection(dataset_.id(), memoryType(layout_.type), memorySpace.id(), fileSpace.id(),
                      {filters_, chunkBytes_}, destination.data()) < 0) {
      throw CorruptData(lastError());
    }
  }

  std::vector<hsize_t> offsetOf(size_t frame) const {
    return originOfFrame(shape_, source_.frameAxes, source_.start + frame * source_.step);
  }

  Hdf5Source source_;
  FrameLayout layout_;
  Handle opened_;
  Handle dataset_;
  FrameChunks chunks_{dataset_};
  std::vector<hsize_t> shape_;
  std::vector<hsize_t> oneFrame_;
  haddr_t address_ = HADDR_UNDEF;
  size_t chunkBytes_ = 0;
  std::vector<Filter> filters_;
  bool decodesChunks_ = false;
};

}  // namespace

std::unique_ptr<SourceReader> openFrames(const std::string& file, const Hdf5Source& source, const FrameLayout& layout) {
  auto frames = std::make_unique<Frames>(file, source, layout);
  if (const auto plain = frames->plainSource()) return openRaw(file, *plain, layout, true);
  return frames;
}

}  // namespace fiducial::hdf5
