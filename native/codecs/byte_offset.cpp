#include "codecs/byte_offset.hpp"

#include <cstdint>

#include "codecs/byte_order.hpp"

namespace fiducial {
namespace {

// The least value of each width says that a wider one follows.
int64_t wideDifference(ByteCursor& cursor) {
  if (const auto step = cursor.next<int16_t>(); step != INT16_MIN) return step;
  if (const auto step = cursor.next<int32_t>(); step != INT32_MIN) return step;
  return cursor.next<int64_t>();
}

// Writers let differences wrap round, so the sum is unsigned and is cut to the sample's width.
template <typename Sample>
void decodeAs(std::span<const std::byte> encoded, std::span<std::byte> output) {
  ByteCursor cursor(encoded);
  uint64_t value = 0;
  for (Sample& sample : samplesOf<Sample>(output)) {
    const auto step = cursor.next<int8_t>();
    value += static_cast<uint64_t>(step == INT8_MIN ? wideDifference(cursor) : step);
    sample = static_cast<Sample>(value);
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
