#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <span>
#include <system_error>

#include "support/error.hpp"

namespace fiducial {

// Fills `destination` from a position in an open file. Any number of threads may share the descriptor.
inline void readAt(int descriptor, uint64_t position, std::span<std::byte> destination) {
  for (size_t at = 0; at < destination.size();) {
    const ssize_t bytes =
        pread(descriptor, &destination[at], destination.size() - at, static_cast<off_t>(position + at));
    if (bytes < 0 && errno == EINTR) continue;
    if (bytes <= 0)
      throw CorruptData(bytes == 0 ? "the file ends before it does" : std::generic_category().message(errno));
    at += static_cast<size_t>(bytes);
  }
}

}  // namespace fiducial
