#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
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

// Gives up to 32 bits at a time, lowest first.
class BitCursor {
 public:
  explicit BitCursor(ByteCursor bytes) : bytes_(bytes) {}

  uint32_t next(unsigned count) {
    for (; held_ < count; held_ += 8) window_ |= uint64_t{bytes_.next<uint8_t>()} << held_;
    const auto bits = static_cast<uint32_t>(window_ & ((uint64_t{1} << count) - 1));
    window_ >>= count;
    held_ -= count;
    return bits;
  }

  // Negative numbers come as their two's complement.
  uint32_t nextSigned(unsigned count) {
    const uint32_t sign = count == 0 ? 0 : uint32_t{1} << (count - 1);
    return (next(count) ^ sign) - sign;
  }

 private:
  ByteCursor bytes_;
  uint64_t window_ = 0;
  unsigned held_ = 0;
};

// A frame's memory as samples. Frames are aligned for their type.
template <typename T>
std::span<T> samplesOf(std::span<std::byte> frame) {
  return {reinterpret_cast<T*>(frame.data()), frame.size() / sizeof(T)};
}

}  // namespace fiducial
