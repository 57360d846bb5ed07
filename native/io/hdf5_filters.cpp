#include "io/hdf5_filters.hpp"

#include <zstd.h>

#include <memory>
#include <utility>

#include "codecs/bitshuffle.hpp"
#include "codecs/byte_order.hpp"
#include "codecs/chunk_codecs.hpp"
#include "codecs/deflate.hpp"

namespace fiducial::hdf5 {
namespace {

constexpr H5Z_filter_t kLzfFilter = 32000;
constexpr H5Z_filter_t kLz4Filter = 32004;
constexpr H5Z_filter_t kZstdFilter = 32015;

size_t expectedChunkBytes = 0;  // Guarded by the library's lock.

size_t claimedSize(const Filter& filter, std::span<const std::byte> chunk) {
  if (filter.id == kLzfFilter) return filter.parameters.size() > 2 ? filter.parameters[2] : expectedChunkBytes;
  if (filter.id == kZstdFilter) return ZSTD_getFrameContentSize(chunk.data(), chunk.size());
  return ByteCursor(chunk).next<uint64_t>(true);
}

template <H5Z_filter_t id>
size_t runFilter(unsigned flags, size_t parameterCount, const unsigned parameters[], size_t bytes, size_t* bufferSize,
                 void** buffer) {
  // A corrupt size must not reach the allocator, which ends the process on a large request.
  constexpr size_t kLargestChunk = size_t{1} << 30;
  try {
    const Filter filter{id, {parameters, parameters + parameterCount}};
    if (!(flags & H5Z_FLAG_REVERSE) || !filter.hasOwnDecoder()) return 0;
    const std::span chunk(static_cast<const std::byte*>(*buffer), bytes);
    const size_t size = claimedSize(filter, chunk);
    if (size > kLargestChunk || (expectedChunkBytes && size != expectedChunkBytes)) return 0;
    std::unique_ptr<void, decltype(&H5free_memory)> decoded(H5allocate_memory(size, false), H5free_memory);
    if (!decoded) return 0;
    filter.decode(chunk, {static_cast<std::byte*>(decoded.get()), size});
    H5free_memory(std::exchange(*buffer, decoded.release()));
    *bufferSize = size;
    return size;
  } catch (const std::exception&) {
    return 0;
  }
}

template <H5Z_filter_t id>
void registerFilter(const char* name) {
  static const H5Z_class2_t filter{H5Z_CLASS_T_VERS, id, 0, 1, name, nullptr, nullptr, runFilter<id>};
  H5Zregister(&filter);
}

}  // namespace

bool Filter::hasOwnDecoder() const {
  if (id == kBitshuffleFilter) return parameters.size() > 4 && (parameters[4] == 2 || parameters[4] == 3);
  if (id == H5Z_FILTER_SHUFFLE) return !parameters.empty() && parameters[0] > 0;
  return id == H5Z_FILTER_DEFLATE || id == kLzfFilter || id == kLz4Filter || id == kZstdFilter;
}

void Filter::decode(std::span<const std::byte> chunk, std::span<std::byte> output) const {
  switch (id) {
    case kBitshuffleFilter:
      return decodeBitshuffle(chunk, parameters[2], isBitshuffleLz4() ? BlockCodec::Lz4 : BlockCodec::Zstd, output);
    case H5Z_FILTER_DEFLATE:
      return decodeDeflate(chunk, output);
    case kLzfFilter:
      return decodeLzfChunk(chunk, output);
    case kLz4Filter:
      return decodeLz4Chunk(chunk, output);
    case kZstdFilter:
      return decodeZstdChunk(chunk, output);
    default:
      if (chunk.size() != output.size() || chunk.size() % parameters[0] != 0) {
        throw CorruptData("its chunk is not the size of a frame");
      }
      return unshuffleBytes(chunk, parameters[0], output);
  }
}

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
  return filter.hasOwnDecoder() || (filter.id != kBitshuffleFilter && H5Zfilter_avail(filter.id) > 0);
}

void registerFilters() {
  registerFilter<kBitshuffleFilter>("bitshuffle");
  registerFilter<kLzfFilter>("lzf");
  registerFilter<kLz4Filter>("lz4");
  registerFilter<kZstdFilter>("zstd");
}

herr_t readSelection(hid_t dataset, hid_t type, hid_t memorySpace, hid_t fileSpace, size_t chunkBytes, void* into) {
  expectedChunkBytes = chunkBytes;
  const herr_t status = H5Dread(dataset, type, memorySpace, fileSpace, H5P_DEFAULT, into);
  expectedChunkBytes = 0;
  return status;
}

}  // namespace fiducial::hdf5
