#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace fiducial {

// For a destination that is not cached, which an ordinary copy would first fetch from memory.
inline void copyPastCaches(std::byte* to, const std::byte* from, size_t bytes) {
  size_t done = 0;
#if defined(__SSE2__)
  done = std::min(bytes, -reinterpret_cast<uintptr_t>(to) % sizeof(__m128i));
  std::memcpy(to, from, done);
  for (; done + sizeof(__m128i) <= bytes; done += sizeof(__m128i)) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + done),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done)));
  }
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

// Other threads see this one's copies only afterwards.
inline void finishCopiesPastCaches() {
#if defined(__SSE2__)
  _mm_sfence();
#endif
}

}  // namespace fiducial
