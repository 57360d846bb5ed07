#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>

#include "support/error.hpp"

namespace fiducial {

// Turns big-endian samples into the host's, which is little-endian.
inline void reverseSamples(std::span<std::byte> samples, size_t sampleBytes) {
  for (size_t at = 0; at + sampleBytes <= samples.size(); at += sampleBytes) {
    std::reverse(&samples[at], &samples[at] + sampleBytes);
  }
}

// Takes values off the front of some bytes, and throws CorruptData where they run out.
class ByteCursor {
 public:
  explicit ByteCursor(std::span<const std::byte> bytes) : rest_(bytes) {}

  std::span<const std::byte> take(size_t count) {
    if (count > rest_.size()) throw CorruptData("its data end before its last pixel");
    const auto taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  template <typename T>
  T next(bool bigEndian = false) {
    T value{};
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    if (bigEndian) reverseSamples(std::as_writable_bytes(std::span(&value, 1)), sizeof value);
    return value;
  }

  std::span<const std::byte> rest() const { return rest_; }

 private:
  std::span<const std::byte> rest_;
};

// A frame's memory as samples. Frames are aligned for their type.
template <typename T>
std::span<T> samplesOf(std::span<std::byte> frame) {
  return {reinterpret_cast<T*>(frame.data()), frame.size() / sizeof(T)};
}

}  // namespace fiducial
