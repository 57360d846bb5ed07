#include "pipeline/corrector.hpp"

#include <algorithm>
#include <cmath>

#include "support/parallel.hpp"

namespace fiducial {
namespace {

constexpr size_t kStrideMultiple = 128;

Buffer<float> mapIf(bool needed, size_t stride) { return Buffer<float>(needed ? stride : 0); }

double factorAt(std::span<const float> map, size_t pixel) { return map.empty() ? 1.0 : map[pixel]; }

}  // namespace

Correction::Correction(const FrameLayout& frameLayout, const CorrectionMaps& maps, const Validity& rules,
                       const NoiseModel& noiseModel, std::array<bool, kPlaneCount> wanted)
    : layout(frameLayout),
      stride(divideUp(frameLayout.pixels(), kStrideMultiple) * kStrideMultiple),
      validity(rules),
      noise(noiseModel),
      outputs(wanted),
      fixedFlags(stride),
      dark(mapIf(!maps.dark.empty(), stride)),
      scale(mapIf(!maps.flat.empty() || !maps.solidAngle.empty() || !maps.polarization.empty(), stride)),
      darkVariance(mapIf(wanted[Variance] && !maps.darkVariance.empty(), stride)),
      flatVariance(mapIf(wanted[Variance] && !maps.flatVariance.empty(), stride)) {
  parallelRanges(layout.pixels(), size_t{1} << 16, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      unsigned flags = !maps.mask.empty() && maps.mask[i] ? FLAG_MASKED : 0;
      if (dark.data()) {
        dark[i] = maps.dark[i];
        if (!std::isfinite(dark[i])) flags |= FLAG_BAD_DARK;
      }
      const double flat = factorAt(maps.flat, i);
      if (scale.data()) {
        scale[i] = static_cast<float>(1 / (flat * factorAt(maps.solidAngle, i) * factorAt(maps.polarization, i)));
        if (!std::isnormal(scale[i])) flags |= FLAG_BAD_DIVISOR;
      }
      if (darkVariance.data()) darkVariance[i] = maps.darkVariance[i];
      if (flatVariance.data()) flatVariance[i] = static_cast<float>(maps.flatVariance[i] / (flat * flat));
      fixedFlags[i] = static_cast<uint8_t>(flags);
    }
  });
  std::ranges::fill(fixedFlags.span().subspan(layout.pixels()), FLAG_MASKED);
}

size_t Correction::bytesPerFrame() const {
  size_t pixelBytes = sizeOf(layout.type);
  for (size_t plane = 0; plane < kPlaneCount; ++plane) pixelBytes += outputs[plane] ? kPlanePixelBytes[plane] : 0;
  return pixelBytes * stride;
}

}  // namespace fiducial
