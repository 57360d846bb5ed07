#include "pipeline/correction.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <vector>

#include "support/parallel.hpp"

namespace fiducial {
namespace {

constexpr size_t kStrideMultiple = 128;
constexpr size_t kTilePixels = 2048;

Buffer<float> mapIf(bool needed, size_t length) { return Buffer<float>(needed ? length : 0); }

bool divides(const CorrectionMaps& maps) {
  return !maps.flat.empty() || !maps.solidAngle.empty() || !maps.polarization.empty() || !maps.transmission.empty();
}

bool isNormal(float value) { return (std::fabs(value) >= FLT_MIN) & (std::fabs(value) <= FLT_MAX); }

// Short loops, which the compiler can vectorise.
FIDUCIAL_VECTORISED void foldTile(const CorrectionMaps& maps, size_t start, size_t pixels, const Correction& into) {
  uint8_t* __restrict flags = &into.fixedFlags[start];
  if (const uint8_t* mask = maps.mask.data(); !maps.mask.empty()) {
    for (size_t i = 0; i < pixels; ++i) flags[i] = mask[start + i] ? FLAG_MASKED : 0;
  }
  if (const float* dark = maps.dark.data(); !maps.dark.empty()) {
    for (size_t i = 0; i < pixels; ++i) flags[i] |= std::fabs(dark[start + i]) <= FLT_MAX ? 0 : FLAG_BAD_DARK;
  }
  if (!divides(maps)) return;

  // One loop reads all four, since memory serves several streams faster than one after another.
  static const std::vector<float> ones(kTilePixels, 1);
  const auto tileOf = [&](std::span<const float> map) { return map.empty() ? ones.data() : &map[start]; };
  const float* factors[] = {tileOf(maps.flat), tileOf(maps.solidAngle), tileOf(maps.polarization),
                            tileOf(maps.transmission)};
  double divisor[kTilePixels];
  for (size_t i = 0; i < pixels; ++i)
    divisor[i] = static_cast<double>(factors[0][i]) * factors[1][i] * factors[2][i] * factors[3][i];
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
      const float pedestal = maps.jungfrauPedestals[stage][i];
      const float inverseGain = 1 / maps.jungfrauGains[stage][i];
      into.pedestals[stage * into.stride + i] = std::isfinite(pedestal) ? pedestal : NAN;
      into.inverseGains[stage * into.stride + i] = isNormal(inverseGain) ? inverseGain : NAN;
    }
  }
}

}  // namespace

CorrectionMaps CorrectionMaps::part(size_t first, size_t count) const {
  CorrectionMaps part = *this;
  const auto cut = [&](auto&... maps) { ((maps = maps.empty() ? maps : maps.subspan(first, count)), ...); };
  cut(part.mask, part.dark, part.darkVariance, part.flat, part.flatVariance, part.solidAngle, part.polarization,
      part.transmission);
  for (size_t stage = 0; stage < kJungfrauStages; ++stage)
    cut(part.jungfrauPedestals[stage], part.jungfrauGains[stage]);
  return part;
}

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
      pedestals(mapIf(!maps.jungfrauPedestals[0].empty(), kJungfrauStages * stride)),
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
