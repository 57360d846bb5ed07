#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "support/error.hpp"

namespace fiducial {

// For fresh memory that is about to be filled, such as a new JavaScript array. Touching that a small page at a time
// takes longer than the arithmetic.
template <typename T>
std::span<T> inHugePages(std::span<T> output) {
  constexpr size_t kHugePage = size_t{2} << 20;
  void* start = output.data();
  size_t bytes = output.size_bytes();
  if (std::align(kHugePage, kHugePage, start, bytes)) madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  return output;
}

// Zeroed memory. Large blocks come straight from the kernel, because Electron's allocator ends the process on them.
template <typename T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t count) : count_(count) {
    if (count == 0) return;
    void* memory = isSmall() ? std::calloc(count, sizeof(T))
                             : mmap(nullptr, bytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!memory || memory == MAP_FAILED) {
      throw Error("out-of-memory", "There is no room for " + std::to_string(bytes() >> 20) + " MiB more in memory.");
    }
    if (!isSmall()) madvise(memory, bytes(), MADV_HUGEPAGE);
    data_ = static_cast<T*>(memory);
  }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() {
    if (isSmall()) {
      std::free(data_);
    } else {
      munmap(data_, bytes());
    }
  }

  T* data() const { return data_; }
  size_t size() const { return count_; }
  size_t bytes() const { return count_ * sizeof(T); }
  std::span<T> span() const { return {data_, count_}; }
  T& operator[](size_t index) const { return data_[index]; }

 private:
  bool isSmall() const { return bytes() < size_t{1} << 20; }

  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(count_, other.count_);
  }

  T* data_ = nullptr;
  size_t count_ = 0;
};

}  // namespace fiducial
