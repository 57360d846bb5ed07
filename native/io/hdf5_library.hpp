#pragma once

#include <hdf5.h>

#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/sample_type.hpp"

namespace fiducial::hdf5 {

inline constexpr H5Z_filter_t kBitshuffleFilter = 32008;

// Every call into libhdf5 happens under this lock, because not every build of it is thread-safe.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock();

// The cause of this thread's last failed call, in libhdf5's words.
std::string lastError();

// Owns an identifier of any kind. A failed call's negative result makes it empty.
class Handle {
 public:
  Handle() = default;
  explicit Handle(hid_t id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle() { close(); }

  hid_t id() const { return id_; }
  explicit operator bool() const { return id_ >= 0; }
  // False if closing failed, as it does when buffered data cannot be written.
  bool close();

 private:
  hid_t id_ = -1;
};

// File access that takes no file lock, so that a detector writing to the same file is never blocked.
Handle unlockedAccess();
Handle openForReading(const std::string& file);
Handle openDataset(const Handle& opened, const std::string& file, const std::string& path, hid_t access = H5P_DEFAULT);

hid_t memoryType(SampleType type);
// Empty for what is not a plain number.
std::optional<SampleType> sampleTypeOf(hid_t type);
std::vector<hsize_t> extentOf(hid_t space);
// Empty unless the dataset is chunked.
std::vector<hsize_t> chunkShapeOf(hid_t creation);

struct Filter {
  H5Z_filter_t id = 0;
  std::vector<unsigned> parameters;

  bool isBitshuffleLz4() const { return id == kBitshuffleFilter && parameters.size() > 4 && parameters[4] == 2; }
};
std::vector<Filter> filtersOf(hid_t creation);

// H5Dread, given the size of the dataset's chunks or 0 if it has none. libhdf5 1.10 reads a whole chunk out of
// whatever a filter returns, so ours has to refuse a corrupt chunk that decodes to less.
herr_t readSelection(hid_t dataset, hid_t type, hid_t memorySpace, hid_t fileSpace, size_t chunkBytes, void* into);

// Selects whole frames of a dataset whose last two axes are rows and columns, and returns the matching memory space.
Handle selectFrames(hid_t fileSpace, hsize_t first, hsize_t count);

}  // namespace fiducial::hdf5
