#pragma once

#include "correct/correct_span.hpp"

namespace fiducial::cpu {

// Frames that lie in memory one after another, as their results will.
struct FramesInMemory {
  FrameLayout layout;
  size_t count = 0;
  const std::byte* raw = nullptr;
  SpanOutputs outputs;
  // If given, the outputs already hold the results under this mask, with everything else the same.
  std::span<const uint8_t> earlierMask;
};

// Folds the maps band by band, so that what is folded never leaves the cache. The results, and the statistics, have
// the same bits as those of correctFrames.
std::vector<FrameStatistics> correctInMemory(const FramesInMemory& frames, const CorrectionMaps& maps,
                                             const Validity& validity, const NoiseModel& noise);

}  // namespace fiducial::cpu
