#include "pipeline/correction.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "support/parallel.hpp"

namespace fiducial {
namespace {

constexpr size_t kStrideMultiple = 128;
constexpr size_t kTilePixels = 2048;
constexpr size_t kJungfrauStages = 3;

Buffer<float> mapIf(bool needed, size_t length) { return Buffer<float>(needed ? length : 0); }

bool divides(const CorrectionMaps& maps) {
  return !maps.flat.empty() || !maps.solidAngle.empty() || !maps.polarization.empty() || !maps.transmission.empty();
}

bool isNormal(float value) { return (std::fabs(value) >= FLT_MIN) & (std::fabs(value) <= FLT_MAX); }

// Each map has a short loop of its own, which the compiler can vectorise.
FIDUCIAL_VECTORISED void foldTile(const CorrectionMaps& maps, size_t start, size_t pixels, const Correction& into) {
  uint8_t* __restrict flags = &into.fixedFlags[start];
  if (const uint8_t* mask = maps.mask.data(); !maps.mask.empty()) {
    for (size_t i = 0; i < pixels; ++i) flags[i] = mask[start + i] ? FLAG_MASKED : 0;
  }
  if (const float* dark = maps.dark.data(); !maps.dark.empty()) {
    for (size_t i = 0; i < pixels; ++i) flags[i] |= std::fabs(dark[start + i]) <= FLT_MAX ? 0 : FLAG_BAD_DARK;
  }
  if (!divides(maps)) return;

  double divisor[kTilePixels];
  std::fill_n(divisor, pixels, 1.0);
  for (const std::span<const float> map : {maps.flat, maps.solidAngle, maps.polarization, maps.transmission}) {
    for (size_t i = 0; i < (map.empty() ? 0 : pixels); ++i) divisor[i] *= map[start + i];
  }
  const bool undivided = into.divisor.size() > 0;
  float* __restrict folded = undivided ? &into.divisor[start] : &into.scale[start];
  for (size_t i = 0; i < pixels; ++i) {
    const auto scale = static_cast<float>(1 / divisor[i]);
    folded[i] = undivided ? static_cast<float>(divisor[i]) : scale;
    flags[i] |= isNormal(scale) ? 0 : FLAG_BAD_DIVISOR;
  }
  if (into.flatVariance.size() == 0) return;
  for (size_t i = start; i < start + pixels; ++i) {
    const double flat = maps.flat[i];
    into.flatVariance[i] = static_cast<float>(maps.flatVariance[i] / (flat * flat));
  }
}

void foldJungfrau(const CorrectionMaps& maps, size_t begin, size_t end, const Correction& into) {
  for (size_t stage = 0; stage < kJungfrauStages; ++stage) {
    for (size_t i = begin; i < end; ++i) {
      const float pedestal = maps.jungfrauPedestals[stage * into.layout.pixels() + i];
      const float inverseGain = 1 / maps.jungfrauGains[stage * into.layout.pixels() + i];
      into.pedestals[stage * into.stride + i] = std::isfinite(pedestal) ? pedestal : NAN;
      into.inverseGains[stage * into.stride + i] = isNormal(inverseGain) ? inverseGain : NAN;
    }
  }
}

}  // namespace

Correction::Correction(const FrameLayout& frameLayout, const CorrectionMaps& maps, const Validity& rules,
                       const NoiseModel& noiseModel, std::array<bool, kPlaneCount> wanted, bool undivided)
    : layout(frameLayout),
      stride(divideUp(frameLayout.pixels(), kStrideMultiple) * kStrideMultiple),
      validity(rules),
      noise(noiseModel),
      outputs(wanted),
      fixedFlags(stride),
      scale(mapIf(divides(maps) && !undivided, stride)),
      divisor(mapIf(divides(maps) && undivided, stride)),
      flatVariance(mapIf(wanted[Variance] && !maps.flat.empty() && !maps.flatVariance.empty(), stride)),
      dark(maps.dark),
      darkVariance(wanted[Variance] ? maps.darkVariance : std::span<const float>()),
      pedestals(mapIf(!maps.jungfrauPedestals.empty(), kJungfrauStages * stride)),
      inverseGains(mapIf(convertsJungfrau(), kJungfrauStages * stride)),
      linearity(maps.linearity) {
  if (convertsJungfrau() && layout.type != SampleType::Uint16) throw std::invalid_argument("JUNGFRAU words are uint16");
  parallelRanges(layout.pixels(), 128 * kTilePixels, [&](size_t begin, size_t end) {
    for (size_t start = begin; start < end; start += kTilePixels)
      foldTile(maps, start, std::min(kTilePixels, end - start), *this);
    if (convertsJungfrau()) foldJungfrau(maps, begin, end, *this);
  });
  std::ranges::fill(fixedFlags.span().subspan(layout.pixels()), FLAG_MASKED);
}

size_t Correction::bytesPerFrame() const {
  size_t pixelBytes = sizeOf(layout.type);
  for (size_t plane = 0; plane < kPlaneCount; ++plane) pixelBytes += outputs[plane] ? kPlanePixelBytes[plane] : 0;
  return pixelBytes * stride;
}

}  // namespace fiducial
