#include "codecs/byte_offset.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "codecs/byte_order.hpp"

namespace fiducial {
namespace {

// The least value of each width says that a wider one follows.
int64_t wideDifference(ByteCursor& cursor) {
  if (const auto step = cursor.next<int16_t>(); step != INT16_MIN) return step;
  if (const auto step = cursor.next<int32_t>(); step != INT32_MIN) return step;
  return cursor.next<int64_t>();
}

constexpr size_t kGroup = sizeof(uint64_t);

// Whether the next kGroup differences are there and take one byte each, as most do.
bool areNarrow(std::span<const std::byte> encoded) {
  if (encoded.size() < kGroup) return false;
  constexpr uint64_t ones = 0x0101010101010101, escapes = ones * 0x80;
  uint64_t group;
  std::memcpy(&group, encoded.data(), kGroup);
  // Turns each escape into a zero byte, which borrows when one is taken from it.
  const uint64_t marked = group ^ escapes;
  return ((marked - ones) & group & escapes) == 0;
}

// Writers let differences wrap round, so the sum is unsigned and is cut to the sample's width.
template <typename Sample>
void decodeAs(std::span<const std::byte> encoded, std::span<std::byte> output) {
  ByteCursor cursor(encoded);
  uint64_t value = 0;
  for (auto samples = samplesOf<Sample>(output); !samples.empty();) {
    const auto group = samples.first(std::min(kGroup, samples.size()));
    samples = samples.subspan(group.size());
    if (group.size() == kGroup && areNarrow(cursor.rest())) {
      const auto steps = cursor.take(kGroup);
#pragma GCC unroll 8
      for (size_t i = 0; i < kGroup; ++i) group[i] = static_cast<Sample>(value += static_cast<int8_t>(steps[i]));
      continue;
    }
    for (Sample& sample : group) {
      const auto step = cursor.next<int8_t>();
      value += static_cast<uint64_t>(step == INT8_MIN ? wideDifference(cursor) : step);
      sample = static_cast<Sample>(value);
    }
  }
  const auto isPadding = [](std::byte byte) { return byte == std::byte{0}; };
  if (!std::ranges::all_of(cursor.rest(), isPadding)) throw CorruptData("its data go on after its last pixel");
}

}  // namespace

void decodeByteOffset(std::span<const std::byte> encoded, size_t sampleBytes, std::span<std::byte> output) {
  if (sampleBytes == 1) return decodeAs<uint8_t>(encoded, output);
  if (sampleBytes == 2) return decodeAs<uint16_t>(encoded, output);
  if (sampleBytes == 4) return decodeAs<uint32_t>(encoded, output);
  decodeAs<uint64_t>(encoded, output);
}

}  // namespace fiducial
