#include "io/hdf5_filters.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "codecs/chunk_codecs.hpp"

namespace fiducial::hdf5 {
namespace {

ChunkPipeline beingRead;  // Guarded by the library's lock.

// Known unless another compression lies beneath this filter, or the chunk is that of a virtual dataset's source.
std::optional<size_t> expectedBytes(int id) {
  if (std::ranges::count(beingRead.filters, id, &Filter::id) != 1) return std::nullopt;
  size_t bytes = beingRead.chunkBytes;
  for (const Filter& earlier : beingRead.filters) {
    if (earlier.id == id) return bytes;
    if (earlier.id == kChecksumFilter) {
      bytes += sizeof(uint32_t);
    } else if (!earlier.keepsSize()) {
      break;
    }
  }
  return std::nullopt;
}

size_t replaceWithDecoded(const Filter& filter, size_t bytes, size_t* bufferSize, void** buffer) {
  // A corrupt size must not reach the allocator, which ends the process on a large request.
  constexpr size_t kLargestChunk = size_t{1} << 30;
  const std::span chunk(static_cast<const std::byte*>(*buffer), bytes);
  const std::optional<size_t> expected = expectedBytes(filter.id);
  const size_t guess = std::min(kLargestChunk, mostFilteredBytes(std::max(bytes, beingRead.chunkBytes)));
  for (size_t room = expected.value_or(guess); room <= kLargestChunk; room = std::min(kLargestChunk, 4 * room)) {
    std::unique_ptr<void, decltype(&H5free_memory)> decoded(H5allocate_memory(room, false), H5free_memory);
    if (!decoded) break;
    try {
      const size_t size = filter.decode(chunk, {static_cast<std::byte*>(decoded.get()), room});
      if (size != expected.value_or(size)) break;
      H5free_memory(std::exchange(*buffer, decoded.release()));
      *bufferSize = room;
      return size;
    } catch (const NoRoom&) {
      if (beingRead.chunkBytes > 0 || room == kLargestChunk) break;
    }
  }
  return 0;
}

template <FilterId id>
size_t runFilter(unsigned flags, size_t parameterCount, const unsigned parameters[], size_t bytes, size_t* bufferSize,
                 void** buffer) {
  try {
    const Filter filter{id, {parameters, parameters + parameterCount}};
    const bool isOurs = (flags & H5Z_FLAG_REVERSE) && filter.hasOwnDecoder();
    return isOurs ? replaceWithDecoded(filter, bytes, bufferSize, buffer) : 0;
  } catch (const std::exception&) {
    return 0;
  }
}

template <FilterId id>
void registerFilter(const char* name) {
  static const H5Z_class2_t filter{H5Z_CLASS_T_VERS, id, 0, 1, name, nullptr, nullptr, runFilter<id>};
  H5Zregister(&filter);
}

}  // namespace

std::vector<Filter> filtersOf(hid_t creation) {
  std::vector<Filter> filters;
  for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
    std::vector<unsigned> parameters(16);
    size_t count = parameters.size();
    const H5Z_filter_t id =
        H5Pget_filter2(creation, static_cast<unsigned>(i), nullptr, &count, parameters.data(), 0, nullptr, nullptr);
    parameters.resize(std::min(count, parameters.size()));
    filters.push_back({id, parameters});
  }
  return filters;
}

bool canDecode(const Filter& filter) {
  return filter.hasOwnDecoder() || (filter.id < H5Z_FILTER_RESERVED && H5Zfilter_avail(filter.id) > 0);
}

void registerFilters() {
  registerFilter<kBzip2Filter>("bzip2");
  registerFilter<kLzfFilter>("lzf");
  registerFilter<kBloscFilter>("blosc");
  registerFilter<kLz4Filter>("lz4");
  registerFilter<kBitshuffleFilter>("bitshuffle");
  registerFilter<kZstdFilter>("zstd");
  registerFilter<kJpegFilter>("jpeg");
  registerFilter<kBlosc2Filter>("blosc2");
}

herr_t readSelection(hid_t dataset, hid_t type, hid_t memorySpace, hid_t fileSpace, const ChunkPipeline& pipeline,
                     void* into) {
  beingRead = pipeline;
  const herr_t status = H5Dread(dataset, type, memorySpace, fileSpace, H5P_DEFAULT, into);
  beingRead = {};
  return status;
}

}  // namespace fiducial::hdf5
