#pragma once

#include <functional>
#include <vector>

#include "io/frame_plan.hpp"
#include "pipeline/corrector.hpp"
#include "support/job_control.hpp"

namespace fiducial {

// Takes one plane of one frame. Frames come in order, counted from the start of the plan.
using FrameSink = std::function<void(Plane plane, size_t frame, std::span<const std::byte> pixels)>;

struct StreamResult {
  std::vector<FrameStatistics> statistics;
  double seconds = 0;  // From the first read to the last delivery, without setting up the ring.
};

size_t framesPerBatch(const Correction& correction, const Corrector& corrector, size_t seriesFrames);

// Reads, corrects and delivers a series through a fixed ring of batches, all three at the same time.
// Several back ends take the batches in turn.
StreamResult streamFrames(const FramePlan& plan, const Correction& correction,
                          std::span<const std::unique_ptr<Corrector>> correctors, const FrameSink& sink,
                          const JobControl& control);

}  // namespace fiducial
