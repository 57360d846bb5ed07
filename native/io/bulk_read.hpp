#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// Reading frames into a batch, which is far larger than the caches. The system's own copy is slow when its destination
// is not cached, so the bytes pass through a small buffer and are then written past the caches.
namespace fiducial {

// On all cores.
void readBulk(int descriptor, uint64_t position, std::span<std::byte> destination);

// On the calling thread: rows that follow one another in the file, and lie `step` bytes apart from `first` on.
void readRows(int descriptor, uint64_t position, size_t rows, size_t rowBytes, std::byte* first, ptrdiff_t step);

}  // namespace fiducial
