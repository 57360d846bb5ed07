#include "io/components.hpp"

#include "codecs/byte_order.hpp"
#include "kernels/component.h"
#include "support/parallel.hpp"

namespace fiducial::cpu {
namespace {

template <typename Level, typename Convert>
void split(std::span<const std::byte> interleaved, const Component& component, std::span<Level> plane,
           Convert convert) {
  parallelRanges(plane.size(), size_t{1} << 18, [&](size_t begin, size_t end) {
    const auto* from = reinterpret_cast<const unsigned char*>(interleaved.data()) + component.index;
    const size_t samples = component.samples;
    Level* const to = plane.data();
    for (size_t i = begin; i < end; ++i) to[i] = convert(from[i * samples]);
  });
}

}  // namespace

void splitComponent(std::span<const std::byte> interleaved, const Component& component, SampleType type,
                    std::span<std::byte> plane) {
  if (type == SampleType::Int16) {
    split(interleaved, component, samplesOf<int16_t>(plane), [](unsigned char v) { return shiftedLevel(v); });
  } else if (type == SampleType::Float32) {
    split(interleaved, component, samplesOf<float>(plane), [](unsigned char v) { return centredLevel(v); });
  } else {
    split(interleaved, component, samplesOf<uint8_t>(plane), [](unsigned char v) { return v; });
  }
}

}  // namespace fiducial::cpu
