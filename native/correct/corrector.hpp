#pragma once

#include "correct/correction.hpp"
#include "devices/stream.hpp"

namespace fiducial {

// A batch whose corrected planes end up on the host, with frames `stride` pixels apart.
class CorrectedBatch : public Batch {
 public:
  virtual const std::byte* plane(Plane plane) const = 0;
  virtual FrameStatistics statistics(size_t frame) const = 0;
};

// A back end, set up for one Correction, which must outlive it and its batches.
class Corrector {
 public:
  virtual ~Corrector() = default;
  // How much memory one batch should take at most, in a job that moves `jobBytes` in all.
  virtual size_t batchBytes(size_t jobBytes) const = 0;
  virtual std::unique_ptr<CorrectedBatch> makeBatch(size_t frames) = 0;
};

// Takes one plane of one frame. Frames come in order, counted from the start of the plan.
using FrameSink = std::function<void(Plane plane, size_t frame, std::span<const std::byte> pixels)>;

size_t framesPerBatch(const Correction& correction, const Corrector& corrector, size_t seriesFrames);

std::vector<FrameStatistics> correctSeries(const FramePlan& plan, const Correction& correction,
                                           std::span<const std::unique_ptr<Corrector>> correctors,
                                           const FrameSink& sink, const JobControl& control);

}  // namespace fiducial
