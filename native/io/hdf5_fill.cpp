#include "io/hdf5_fill.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <functional>
#include <numeric>

#include "io/hdf5_filters.hpp"
#include "io/hdf5_storage.hpp"
#include "io/input_file.hpp"
#include "support/buffer.hpp"

namespace fiducial::hdf5 {
namespace {

using Bytes = std::span<const std::byte>;

constexpr size_t kFirstReadBytes = 1024;
constexpr size_t kLargestReadBytes = size_t{256} << 10;

size_t productOf(std::span<const hsize_t> lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), size_t{1}, std::multiplies());
}

size_t countOthers(Bytes samples, Bytes fill) {
  const auto count = [&](auto word) {
    std::memcpy(&word, fill.data(), sizeof word);
    const auto* words = reinterpret_cast<const decltype(word)*>(samples.data());
    size_t others = 0;
    for (size_t i = 0; i < samples.size() / sizeof word; ++i) others += words[i] != word;
    return others;
  };
  const size_t size = fill.size();
  return size == 1   ? count(uint8_t{})
         : size == 2 ? count(uint16_t{})
         : size == 4 ? count(uint32_t{})
                     : count(uint64_t{});
}

// The file system may know without reading them that these bytes are zeros.
bool isHole(const InputFile& file, uint64_t start, size_t bytes) {
  const off_t data = lseek(file.descriptor(), static_cast<off_t>(start), SEEK_DATA);
  return data < 0 ? errno == ENXIO && start + bytes <= file.size() : static_cast<uint64_t>(data) >= start + bytes;
}

// Starts in the middle, where the beam usually is.
size_t countInFile(const InputFile& file, uint64_t start, size_t bytes, Bytes fill, size_t enough) {
  const size_t middle = bytes / fill.size() / 2 * fill.size();
  const bool isZero = std::ranges::all_of(fill, [](std::byte byte) { return byte == std::byte{0}; });
  std::vector<std::byte> piece;
  size_t found = 0;
  for (size_t done = 0; done < bytes && found < enough; done += piece.size()) {
    const size_t at = (middle + done) % bytes;
    piece.resize(std::min({std::clamp(4 * done, kFirstReadBytes, kLargestReadBytes), bytes - at, bytes - done}));
    file.read(start + at, piece);
    found += countOthers(piece, fill);
    if (done == 0 && found == 0 && isZero && isHole(file, start, bytes)) break;
  }
  return found;
}

size_t countInBox(hid_t dataset, const std::vector<hsize_t>& origin, const std::vector<hsize_t>& box, Bytes fill) {
  const Handle fileSpace(H5Dget_space(dataset));
  H5Sselect_hyperslab(fileSpace.id(), H5S_SELECT_SET, origin.data(), nullptr, box.data(), nullptr);
  const Handle memorySpace(H5Screate_simple(static_cast<int>(box.size()), box.data(), nullptr));
  const Handle creation(H5Dget_create_plist(dataset));
  const std::vector<hsize_t> chunk = chunkShapeOf(creation.id());
  const std::vector<Filter> filters = filtersOf(creation.id());
  const Buffer<std::byte> samples(productOf(box) * fill.size());
  if (readSelection(dataset, Handle(H5Dget_type(dataset)).id(), memorySpace.id(), fileSpace.id(),
                    {filters, chunk.empty() ? 0 : productOf(chunk) * fill.size()}, samples.data()) < 0) {
    throw CorruptData(lastError());
  }
  return countOthers(samples.span(), fill);
}

}  // namespace

std::vector<std::byte> fillOf(hid_t dataset) {
  const Handle creation(H5Dget_create_plist(dataset));
  const Handle type(H5Dget_type(dataset));
  std::vector<std::byte> fill(H5Tget_size(type.id()));
  H5D_fill_time_t when = H5D_FILL_TIME_NEVER;
  H5Pget_fill_time(creation.id(), &when);
  if (when != H5D_FILL_TIME_NEVER) H5Pget_fill_value(creation.id(), type.id(), fill.data());
  return fill;
}

std::vector<size_t> countWritten(hid_t dataset, const std::string& file, const ImageSteps& images, size_t enough) {
  const std::vector<hsize_t> shape = extentOf(Handle(H5Dget_space(dataset)).id());
  const std::vector<std::byte> fill = fillOf(dataset);
  if (shape.size() < images.frameAxes || !std::has_single_bit(fill.size()) || fill.size() > sizeof(uint64_t)) {
    throw CorruptData("it holds no plain images");
  }
  const size_t leading = shape.size() - images.frameAxes;
  std::vector<hsize_t> whole = shape;
  std::fill_n(whole.begin(), leading, 1);
  const auto imageAt = [&](size_t i) { return images.first + i * images.step; };
  std::vector<size_t> counts(images.count);

  if (const haddr_t address = H5Dget_offset(dataset); address != HADDR_UNDEF) {
    const auto input = InputFile::open(file);
    const size_t bytes = productOf(whole) * fill.size();
    for (size_t i = 0; i < counts.size(); ++i)
      counts[i] = countInFile(*input, address + imageAt(i) * bytes, bytes, fill, enough);
    return counts;
  }
  std::vector<hsize_t> row = whole;
  row[leading] = 1;
  for (size_t i = 0; i < counts.size(); ++i) {
    const std::vector<hsize_t> origin = originOfFrame(shape, images.frameAxes, imageAt(i));
    std::vector<hsize_t> middle = origin;
    middle[leading] = shape[leading] / 2;
    counts[i] = countInBox(dataset, middle, row, fill);
    if (counts[i] < enough) counts[i] = countInBox(dataset, origin, whole, fill);
  }
  return counts;
}

}  // namespace fiducial::hdf5
