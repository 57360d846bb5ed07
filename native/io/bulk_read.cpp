#include "io/bulk_read.hpp"

#include <algorithm>
#include <vector>

#include "io/read_at.hpp"
#include "support/parallel.hpp"
#include "support/past_caches.hpp"

namespace fiducial {
namespace {

constexpr size_t kPieceBytes = size_t{128} << 10;
constexpr size_t kTaskBytes = size_t{1} << 20;

}  // namespace

void readRows(int descriptor, uint64_t position, size_t rows, size_t rowBytes, std::byte* first, ptrdiff_t step) {
  thread_local std::vector<std::byte> piece(kPieceBytes);
  const size_t total = rows * rowBytes;
  for (size_t start = 0; start < total; start += kPieceBytes) {
    const size_t end = std::min(total, start + kPieceBytes);
    readAt(descriptor, position + start, {piece.data(), end - start});
    for (size_t at = start; at < end;) {
      const size_t bytes = std::min(end - at, rowBytes - at % rowBytes);
      copyPastCaches(first + static_cast<ptrdiff_t>(at / rowBytes) * step + at % rowBytes, &piece[at - start], bytes);
      at += bytes;
    }
  }
  finishCopiesPastCaches();
}

void readBulk(int descriptor, uint64_t position, std::span<std::byte> destination) {
  if (destination.size() < kTaskBytes) return readAt(descriptor, position, destination);
  parallelRanges(destination.size(), kTaskBytes, [&](size_t begin, size_t end) {
    readRows(descriptor, position + begin, 1, end - begin, &destination[begin], 0);
  });
}

}  // namespace fiducial
