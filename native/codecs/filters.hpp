#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// HDF5's filters, undone without libhdf5 and its lock.
namespace fiducial {

// As registered with the HDF Group.
enum FilterId : int {
  kDeflateFilter = 1,
  kShuffleFilter = 2,
  kChecksumFilter = 3,
  kBzip2Filter = 307,
  kLzfFilter = 32000,
  kBloscFilter = 32001,
  kLz4Filter = 32004,
  kBitshuffleFilter = 32008,
  kZstdFilter = 32015,
  kJpegFilter = 32019,
  kBlosc2Filter = 32026,
};

struct Filter {
  int id = 0;
  std::vector<unsigned> parameters;

  bool isBitshuffleLz4() const { return id == kBitshuffleFilter && parameters.size() > 4 && parameters[4] == 2; }
  // Whether it only puts bytes or bits into another order.
  bool keepsSize() const;
  bool hasOwnDecoder() const;
  // Gives the number of bytes that it wrote into `room`. Throws CorruptData.
  size_t decode(std::span<const std::byte> chunk, std::span<std::byte> room) const;
};

// No filter, nor any sensible pipeline of them, makes more than this of so many bytes.
constexpr size_t mostFilteredBytes(size_t bytes) { return 2 * bytes + 4096; }

// Undoes a pipeline from its last filter to its first, without those whose bit is set in `skipped`.
// Throws CorruptData unless that fills `output` exactly.
void undoFilters(std::span<const Filter> filters, uint32_t skipped, std::span<const std::byte> chunk,
                 std::span<std::byte> output);

}  // namespace fiducial
