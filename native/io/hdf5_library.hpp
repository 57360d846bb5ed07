#pragma once

#include <hdf5.h>

#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/sample_type.hpp"

namespace fiducial::hdf5 {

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
// Follows a SWMR writer's protocol where the file says that it has one.
Handle openForReading(const std::string& file);
// Looks past absent files of a virtual dataset whose sources are numbered.
Handle datasetAccess();
Handle openDataset(const Handle& opened, const std::string& file, const std::string& path,
                   const Handle& access = datasetAccess());

hid_t memoryType(SampleType type);
// Empty for what is not a plain number.
std::optional<SampleType> sampleTypeOf(hid_t type);
std::vector<hsize_t> extentOf(hid_t space);
// Empty unless the dataset is chunked.
std::vector<hsize_t> chunkShapeOf(hid_t creation);

// Selects whole frames of a dataset whose last two axes are rows and columns, and returns the matching memory space.
Handle selectFrames(hid_t fileSpace, hsize_t first, hsize_t count);

}  // namespace fiducial::hdf5
