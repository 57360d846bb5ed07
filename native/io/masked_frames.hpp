#pragma once

#include "io/frame_plan.hpp"

namespace fiducial {

// Frame n of the source is frame t = n + shift of its file. That has image t / repeat, or the only one.
struct FrameMask {
  FramePlan images;
  int64_t shift = 0;
  size_t repeat = 1;
  std::optional<size_t> channel;  // The mask is only for those frames where t % repeat is this.
};

// Frames that are delivered with a marker wherever a mask has any of its low 16 bits set, in a type that has room for
// it.
struct MaskedFrames {
  FrameStretch stored;
  SampleType storedType = SampleType::Uint8;
  double marker = 0;
  std::vector<FrameMask> masks;
};

std::unique_ptr<SourceReader> openMasked(std::shared_ptr<const MaskedFrames> frames, const FrameLayout& layout);

}  // namespace fiducial
