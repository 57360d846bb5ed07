#pragma once

#include <memory>

#include "io/frame_plan.hpp"

namespace fiducial {

// Reads a plan's frames in order. Only the files of one call are open at a time.
class FrameReader {
 public:
  explicit FrameReader(const FramePlan& plan) : plan_(plan) {}

  // Decodes the next `frames` frames in parallel, `stride` bytes apart.
  void readNext(size_t frames, std::byte* destination, size_t stride);

 private:
  const FramePlan& plan_;
  size_t run_ = 0;
  size_t doneInRun_ = 0;
  std::shared_ptr<const SourceReader> source_;
};

}  // namespace fiducial
