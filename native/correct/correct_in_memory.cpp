#include "correct/correct_in_memory.hpp"

#include <algorithm>

#include "support/parallel.hpp"

namespace fiducial::cpu {
namespace {

// All that the statistics of the raw counts depend on.
CorrectionMaps forCounting(const CorrectionMaps& maps) {
  CorrectionMaps few;
  few.mask = maps.mask;
  few.jungfrauPedestals = maps.jungfrauPedestals;
  few.jungfrauGains = maps.jungfrauGains;
  return few;
}

void add(FrameStatistics& total, const FrameStatistics& part) {
  total.valid += part.valid;
  total.masked += part.masked;
  total.error += part.error;
  total.saturated += part.saturated;
  total.min = total.min < part.min ? total.min : part.min;
  total.max = total.max > part.max ? total.max : part.max;
  std::visit([&](auto& sum) { sum += std::get<std::decay_t<decltype(sum)>>(part.sum); }, total.sum);
}

}  // namespace

std::vector<FrameStatistics> correctInMemory(const FramesInMemory& frames, const CorrectionMaps& maps,
                                             const Validity& validity, const NoiseModel& noise) {
  const size_t pixels = frames.layout.pixels();
  std::vector<std::vector<FrameStatistics>> bands(divideUp(pixels, kTaskPixels));
  parallelRanges(pixels, kTaskPixels, [&](size_t begin, size_t end) {
    const CorrectionMaps band = maps.part(begin, end - begin);
    const bool isCurrent =
        !frames.earlierMask.empty() && std::ranges::equal(band.mask, frames.earlierMask.subspan(begin, end - begin));
    const SpanOutputs outputs = isCurrent ? SpanOutputs{} : frames.outputs.after(begin);
    const Correction correction({frames.layout.type, 1, end - begin}, isCurrent ? forCounting(band) : band, validity,
                                noise, outputs.wanted());
    const std::byte* raw = frames.raw + begin * sizeOf(frames.layout.type);
    bands[begin / kTaskPixels] = correctFrames(correction, raw, 0, frames.count, pixels, outputs);
  });
  std::vector<FrameStatistics> totals = bands.at(0);
  for (const auto& band : std::span(bands).subspan(1)) {
    for (size_t frame = 0; frame < frames.count; ++frame) add(totals[frame], band[frame]);
  }
  return totals;
}

}  // namespace fiducial::cpu
