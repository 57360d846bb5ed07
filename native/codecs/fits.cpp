#include "codecs/fits.hpp"

#include <cmath>
#include <cstdint>

#include "codecs/byte_order.hpp"

namespace fiducial {
namespace {

double nextStored(ByteCursor& cursor, SampleType type) {
  switch (type) {
    case SampleType::Uint8:
      return cursor.next<uint8_t>();
    case SampleType::Int16:
      return cursor.next<int16_t>(true);
    case SampleType::Int32:
      return cursor.next<int32_t>(true);
    case SampleType::Int64:
      return static_cast<double>(cursor.next<int64_t>(true));
    case SampleType::Float32:
      return cursor.next<float>(true);
    default:
      return cursor.next<double>(true);
  }
}

template <typename Float>
void scaleInto(ByteCursor cursor, const FitsScaling& scaling, std::span<Float> pixels) {
  for (Float& pixel : pixels) {
    const double stored = nextStored(cursor, scaling.stored);
    pixel = static_cast<Float>(stored == scaling.blank ? NAN : scaling.zero + scaling.scale * stored);
  }
}

}  // namespace

void decodeFits(std::span<const std::byte> encoded, const FitsScaling& scaling, SampleType type,
                std::span<std::byte> output) {
  ByteCursor cursor(encoded);
  if (type == SampleType::Float32) return scaleInto(cursor, scaling, samplesOf<float>(output));
  if (type == SampleType::Float64) return scaleInto(cursor, scaling, samplesOf<double>(output));
  const size_t sample = sizeOf(type);
  std::ranges::copy(cursor.take(output.size()), output.begin());
  for (size_t at = 0; at < output.size(); at += sample) output[at] ^= std::byte{0x80};
  reverseSamples(output, sample);
}

}  // namespace fiducial
